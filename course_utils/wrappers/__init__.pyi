from .neighbours import TieVotingKNN as TieVotingKNN
from .nested import nested_cross_validate as nested_cross_validate
from .search import search_subsets as search_subsets

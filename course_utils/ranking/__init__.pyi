from .multivariate import mrmr as mrmr
from .multivariate import relieff as relieff
from .rank import rank_features as rank_features
from .worked import anova_checks as anova_checks
from .worked import anova_table as anova_table
from .worked import goodness_of_fit as goodness_of_fit
from .worked import independence_test as independence_test

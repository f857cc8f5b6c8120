"""How large a best subset search may be."""

from math import comb

from ...core import check_count

MOST_VARIABLES = 50  # for subsets of every size, when there are rows enough for bounds to work
MOST_SUBSETS = 10**9  # otherwise


def largest_feasible_size(n: int, p: int) -> int:
    """The largest `max_size` that `best_subset` accepts for n rows and p free variables.

    Any size is accepted for up to 50 variables with more than p + 1 rows. Otherwise bounds may
    rule out little, and there must be at most a billion subsets. This looks at the shape alone:
    beyond about 40 variables, a trial of the search itself may still refuse the data.

    >>> largest_feasible_size(300, 40), largest_feasible_size(100, 5000)
    (40, 2)
    """
    n, p = check_count("n", n, 1), check_count("p", p)
    if p <= MOST_VARIABLES and n > p + 1:
        return p
    subsets = 0
    for size in range(min(p, n - 1) + 1):
        subsets += comb(p, size)
        if subsets > MOST_SUBSETS:
            return size - 1
    return p

"""Numbers and counts as people read them."""

import math
from collections import Counter
from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    """A number with its noun, which takes an s unless the number is 1.

    >>> count(1, "pair"), count(1200, "labelled pair")
    ('1 pair', '1,200 labelled pairs')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def probability(p: float) -> str:
    """Two decimals, or as many more as it takes to tell a value from 0 or from 1.

    >>> [probability(p) for p in (0.4237, 0.00312, 0.000004, 0.99931, 0)]
    ['0.42', '0.0031', '4.0e-06', '0.9993', '0.00']
    """
    if 0 < p < 0.0001:
        return f"{p:.1e}"
    if 0 < p < 0.01:
        return f"{p:#.2g}"
    if 0.99 < p < 1:
        return f"{p:.{min(6, math.ceil(-math.log10(1 - p)))}f}"
    return f"{p:.2f}"


def p_value(p: float) -> str:
    """Format a p-value for a table or a sentence."""
    return "< 0.001" if p < 0.001 else f"{p:.2g}"


def commonest(items: Iterable[str], most: int = 5) -> str:
    """List the most frequent items with their counts, as in “buy (3), sell (1)”."""
    return ", ".join(f"{item} ({count})" for item, count in Counter(items).most_common(most))

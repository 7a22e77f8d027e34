"""Reading a pair of texts as people write them, before any model sees them.

`deciding_spans` chooses the sentences that decide the verdict. `as_read` gives them in one
spelling, and `conflicts` lists what they certainly write differently. All work on the text alone,
and exchanging the two texts exchanges their results.
"""

from dqi_core.matching.reading.deciding import deciding_spans
from dqi_core.matching.reading.pair import Conflict, PairReading, as_read, conflicts, read_pair

__all__ = ["Conflict", "PairReading", "as_read", "conflicts", "deciding_spans", "read_pair"]

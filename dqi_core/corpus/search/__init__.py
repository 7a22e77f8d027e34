"""Searching pairs by word, lemma, frame, role and alignment.

`grammar` reads a query into the tree of `query`. `index` finds where that tree holds in the pairs,
and `result` makes the concordance and the counts.
"""

"""Models that score a pair of questions."""

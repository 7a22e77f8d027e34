"""Pair files, label spellings and the split."""

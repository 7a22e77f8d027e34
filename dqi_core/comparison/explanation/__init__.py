"""The reason for a verdict, in plain English. `writing.explain` is the way in.

The `Alignment` says what is the same, and the sentence encoder which of it is worth quoting.
"""

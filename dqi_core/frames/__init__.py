"""Parses, the FrameNet lexicon and parse formats."""

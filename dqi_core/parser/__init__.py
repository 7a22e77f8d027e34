"""The frame parser: its network, training and scoring."""

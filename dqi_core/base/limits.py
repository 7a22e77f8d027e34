"""The sizes past which input is refused."""

MAX_QUESTION_CHARACTERS = 5_000
MAX_ROWS = 2_500_000
MAX_FILE_BYTES = 1_000_000_000

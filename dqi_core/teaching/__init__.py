"""Teaching: the lesson, and a collection as a quiz or a hand-out."""

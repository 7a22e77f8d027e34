"""Which pairs to list."""

from collections.abc import Collection

import pandas as pd
from pydantic import BaseModel


class PairFilter(BaseModel, frozen=True):
    """Each field that is set narrows the list."""

    search: str = ""  # every word of it, in either question, in any letter case
    label: int | None = None
    unlabelled: bool = False
    prediction: int | None = None
    wor: tuple[float, float] = (0.0, 1.0)  # both ends included
    frame: str | None = None
    columns: dict[str, str] = {}  # the file's own column → the value that it must have

    def apply(self, pairs: pd.DataFrame, with_frame: Collection[int] = ()) -> pd.DataFrame:
        """`with_frame` indexes the pairs that have `frame`, since the table holds no parses."""
        keep = pd.Series(True, index=pairs.index)
        for word in self.search.split():
            first, second = (
                pairs[side].str.contains(word, case=False, regex=False)
                for side in ("question1", "question2")
            )
            keep &= first | second
        wanted = {"label": self.label, "prediction": self.prediction, **self.columns}
        for column, value in wanted.items():
            if value is not None:
                keep &= pairs[column].eq(value).fillna(False).astype(bool)
        if self.unlabelled:
            keep &= pairs["label"].isna()
        if self.wor != (0.0, 1.0):
            keep &= pairs["wor"].between(*self.wor)
        if self.frame:
            keep &= pairs.index.isin(with_frame)
        return pairs[keep]

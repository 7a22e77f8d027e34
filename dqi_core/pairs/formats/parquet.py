"""Parquet, whose few bytes can stand for gigabytes: it is measured before it is decoded."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dqi_core.base.errors import DqiError
from dqi_core.pairs.grid import (
    Grid,
    check_cells,
    check_columns,
    check_rows,
    check_size,
    grid_of_records,
)

_BATCH = 1_000  # rows


def read_parquet(data: bytes) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        _check_limits(data, file.metadata)
        records = (record for batch in file.iter_batches(_BATCH) for record in batch.to_pylist())
        return grid_of_records(enumerate(records, 1), "Row")
    except (pa.ArrowException, OSError):
        raise DqiError("The Parquet file is cut short or damaged. Download it again.") from None


def _check_limits(data: bytes, metadata: Any) -> None:
    check_rows(metadata.num_rows)
    check_columns(metadata.num_columns)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    check_cells(sum(chunk.num_values for chunk in chunks))
    check_size(sum(chunk.total_uncompressed_size for chunk in chunks))
    # A text that repeats is stored once, in a dictionary. Left so, it is quick to measure.
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    size = 0
    for batch in pq.ParquetFile(pa.BufferReader(data), read_dictionary=coded).iter_batches(_BATCH):
        size += sum(map(_decoded_size, batch.columns))
        check_size(size)


def _decoded_size(array: Any) -> int:
    if isinstance(array, pa.StructArray):
        return sum(map(_decoded_size, array.flatten()))
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _decoded_size(array.values)
    if isinstance(array, pa.DictionaryArray) and not pa.types.is_primitive(array.type.value_type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return int(array.nbytes)

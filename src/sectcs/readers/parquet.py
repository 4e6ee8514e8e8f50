"""Parquet files."""

from sectcs.readers.cells import Grid, Opener, Rows, as_cell


def read_parquet(open_bytes: Opener) -> Grid:
    """Read a Parquet file, a batch at a time."""
    from pyarrow import parquet

    def rows() -> Rows:
        with open_bytes() as file:
            for batch in parquet.ParquetFile(file).iter_batches(4096):
                columns = [map(as_cell, column.to_pylist()) for column in batch.columns]
                yield from map(list, zip(*columns, strict=True))

    with open_bytes() as file:
        return Grid("Parquet", rows, parquet.read_schema(file).names)

"""Sizes past which a job is refused at once."""

DOCUMENT_BYTES = 20 * 2**20
DOCUMENTS = 5_000_000
CLASSES = 5_000
SWEEP_RUNS = 10_000
UNPACKED_BYTES = 8 * 2**30
EXCEL_ROWS = 1_048_576
EXCEL_CHARACTERS = 32_767  # in one cell


def check_limit(size: int, limit: int, what: str) -> None:
    """Refuse a size above its limit, naming both."""
    if size > limit:
        raise ValueError(f"Too many {what}: {size:,}, and the limit is {limit:,}.")

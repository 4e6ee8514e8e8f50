import numba
import pytest

from sectcs.compiled import njit


def test_a_function_compiles_where_no_cache_can_be_kept():
    names = {}
    exec("def double(x): return 2 * x", names)  # it has no file, beside which to keep a cache
    with pytest.raises(RuntimeError, match="cannot cache"):
        numba.njit(cache=True)(names["double"])
    double = njit(cache=True)(names["double"])
    assert double(21) == 42 and double.signatures

"""numba's compiler, for installations with nowhere to keep what it compiles."""

from collections.abc import Callable
from typing import Any

import numba


def njit(cache: bool, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Act as `numba.njit`, but go without the cache if no folder for it can be written."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=cache, **options)(function)
        except RuntimeError:
            return numba.njit(**options)(function)

    return decorate

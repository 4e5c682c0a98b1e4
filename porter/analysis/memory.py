"""Keeps what is worked out for one file, for as long as its `Semantics` lives."""

from collections.abc import Callable
from typing import Any, TypeVar

from porter.ir.program import Semantics

_Result = TypeVar("_Result")


def remembered(semantics: Semantics, key: tuple[object, ...], compute: Callable[[], _Result]) -> _Result:
    results: dict[object, Any] = vars(semantics).setdefault("_flow_results", {})
    if key not in results:
        results[key] = compute()
    return results[key]  # type: ignore[no-any-return]

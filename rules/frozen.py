"""attrs' `frozen` and `evolve`, several times faster. One ruling makes about a hundred values.

A frozen class pays for its guard on every field that it sets, so here mypy is the guard.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["evolve", "frozen"]


def _frozen(kind: type | None = None, /, **options: Any) -> Any:
    make = attrs.define(on_setattr=attrs.setters.NO_OP, unsafe_hash=options.get("eq", True), **options)
    return make(kind) if kind else make


@cache
def _copier(kind: Any) -> Callable[[Any], Any] | None:
    """None for a class that does more on being made than to keep its fields."""
    fields = attrs.fields(kind)
    if hasattr(kind, "__attrs_post_init__") or any(each.converter or each.validator for each in fields):
        return None
    # Spelled out, as attrs does for __init__: a loop over the names takes three times as long.
    copying = "".join(f"new.{each.name} = old.{each.name}; " for each in fields)
    names: dict[str, Any] = {"blank": object.__new__, "kind": kind}
    exec(f"def copy(old): new = blank(kind); {copying}return new", names)
    copy: Callable[[Any], Any] = names["copy"]
    return copy


def _evolve(old: Any, /, **changes: Any) -> Any:
    copy = _copier(old.__class__)
    if copy is None:
        return attrs.evolve(old, **changes)
    new = copy(old)
    for name in changes:
        setattr(new, name, changes[name])
    return new


if TYPE_CHECKING:
    from attrs import evolve, frozen
else:
    evolve, frozen = _evolve, _frozen

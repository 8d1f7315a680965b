"""Turns decoded msgpack into the classes of `wire`, taking each value only as it is."""

from collections.abc import Callable
from types import GenericAlias, UnionType
from typing import Annotated, Any, get_args, get_origin

from attrs import has
from cattrs import Converter
from cattrs.cols import list_structure_factory
from cattrs.gen import make_dict_structure_fn, make_hetero_tuple_structure_fn, make_mapping_structure_fn

from gridwarden.rules.model.events import RollKind
from gridwarden.rules.text.reading import made_from

NUMBER_LIMIT = 10**15

Number = int | float
Scalar = bool | Number | str | None
Hook = Callable[[Any, Any], Any]


def _is_scalar(kind: Any) -> bool:
    return set(get_args(kind) if isinstance(kind, UnionType) else [kind]) <= set(get_args(Scalar))


def _scalar_hook(kind: Any) -> Hook:
    """Takes a value only as it is. Left alone, cattrs would make the text "None" of a missing id."""
    allowed = get_args(kind) or (kind,)

    def check(value: Any, _: Any) -> Any:
        if type(value) not in allowed or (type(value) in (int, float) and not abs(value) <= NUMBER_LIMIT):
            raise ValueError
        return value

    return check


def _limited_hook(kind: Any) -> Hook:
    """For `Annotated[type, test]`: takes a value of the type that passes the test."""
    inner, is_allowed = get_args(kind)

    def check(raw: Any, _: Any) -> Any:
        if not is_allowed(value := converter.structure(raw, inner)):
            raise ValueError
        return value

    return check


def _only(container: type, structure: Hook) -> Hook:
    """Refuses all but this container. Left alone, cattrs would take a text for a list of its letters."""

    def check(raw: Any, kind: Any) -> Any:
        if type(raw) is not container:
            raise ValueError
        return structure(raw, kind)

    return check


def _list_hook(kind: Any) -> Hook:
    container, items = get_origin(kind), get_args(kind)
    if container is tuple and ... not in items:
        return _only(list, make_hetero_tuple_structure_fn(kind, converter))
    as_list: Any = GenericAlias(list, items[0])
    structure = list_structure_factory(as_list, converter)
    return _only(list, lambda raw, _: container(structure(raw, as_list)))


def _map_hook(kind: Any) -> Hook:
    return _only(dict, make_mapping_structure_fn(kind, converter))


def _record_hook(kind: Any) -> Hook:
    return _only(dict, make_dict_structure_fn(kind, converter))


converter = Converter()
converter.register_structure_hook_factory(_is_scalar, _scalar_hook)
converter.register_structure_hook_factory(made_from(Annotated), _limited_hook)
converter.register_structure_hook_factory(made_from(tuple, frozenset), _list_hook)
converter.register_structure_hook_factory(made_from(dict), _map_hook)
converter.register_structure_hook_factory(has, _record_hook)
for _kind in (bool, int, float, str, bytes):
    converter.register_structure_hook(_kind, _scalar_hook(_kind))
converter.register_structure_hook(RollKind, lambda raw, _: RollKind(raw))

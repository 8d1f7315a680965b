"""The values inside one property: in JSON, in `value=15 ; text=shield`, or in `Con +6, Wis +4`.

A path is keys joined by dots. An array's item goes by its number, counted from 0, or by its `name`.
"""

import re
from collections.abc import Iterable, Iterator

from gridwarden.adapters.maptool.campaign.formula.documents import Container, Json, Node, Numeral, read_json
from gridwarden.adapters.maptool.campaign.formula.failures import FormulaError
from gridwarden.rules.text.names import fold

_SETTING = re.compile(r"\s*(?P<key>\w[\w .-]{0,60}?)\s*=\s*(?P<value>[^;]*?)\s*(?:;\s*|$)")
_BONUS = re.compile(r"\s*(?P<key>[^\W\d][\w .'-]{0,60}?):? (?P<value>[-+−–][0-9]+)\s*(?:[,;]\s*|$)")
_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_LONGEST_LIST = 2000


def part_of(whole: str, path: str) -> str | None:
    """The text at this path, or None if there is no such place.

    A text that mentions the key but is no list that we can read is given whole, since the value may be in it.
    """
    node: Node = whole
    while path:
        node = _opened(node)
        children = _children(node)
        if (step := _step(children, path)) is None:
            return node if isinstance(node, str) and fold(path) in fold(node) else None
        node, path = children[step[0]], step[1]
    return _text_of(node)


def with_part(whole: str, path: str, new: str) -> str | None:
    """`whole` with one value changed or added, or None if there is no place for it."""
    try:
        changed = _replaced(whole.strip() or "{}", path, new)
    except FormulaError:
        return None
    return None if changed is None else _text_of(changed)


def keys_of(whole: str) -> list[str]:
    return list(_children(_opened(whole)))


def has_parts(whole: str) -> bool:
    """It is JSON, or a list of several named values."""
    return not isinstance(_opened(whole), str) or len(_pairs(whole)) > 1


def all_parts(whole: Node, depth: int) -> Iterator[tuple[str, str]]:
    """Each plain value down to this depth, with its path. Items that only have a number are left out."""
    for key, child in _children(_opened(whole)).items() if depth else ():
        if not key.isdecimal():
            if not isinstance(child, dict | list):
                yield key, _text_of(child)
            yield from ((f"{key}.{path}", part) for path, part in all_parts(child, depth - 1))


def _opened(node: Node) -> Node:
    """A text that holds JSON, as its data."""
    try:
        document = read_json(node.strip()) if isinstance(node, str) else None
    except FormulaError:
        return None
    return document.data if document else node


def _children(node: Node) -> dict[str, Node]:
    if isinstance(node, dict):
        return node
    if isinstance(node, list):
        return {key: node[index] for key, index in _indexes(node).items()}
    return {key: found["value"] for key, found in _pairs(node).items()} if isinstance(node, str) else {}


def _indexes(items: list[Node]) -> dict[str, int]:
    names = (item.get("name") if isinstance(item, dict) else None for item in items)
    named = {name: index for index, name in enumerate(names) if isinstance(name, str)}
    return named | {str(index): index for index in range(len(items))}


def _pairs(listed: str) -> dict[str, re.Match[str]]:
    """The entries of a text that is a list from its start to its end."""
    pattern, pairs, at = _SETTING if "=" in listed else _BONUS, {}, 0
    while at < len(listed) <= _LONGEST_LIST:
        if not (found := pattern.match(listed, at)):
            return {}
        pairs[found["key"]], at = found, found.end()
    return pairs


def _step(keys: Iterable[str], path: str) -> tuple[str, str] | None:
    """The key that a path starts with, and the rest of the path. A key may hold dots itself."""
    words = path.split(".")
    for count in range(len(words), 0, -1):
        head = ".".join(words[:count])
        key = head if head in keys else next((key for key in keys if fold(key) == fold(head)), None)
        if key is not None:
            return key, ".".join(words[count:])
    return None


def _replaced(node: Node, path: str, new: str) -> Node:
    """None if the path leads nowhere, or to more than one value."""
    inner = _opened(node)
    if not path:
        return None if isinstance(inner, dict | list) else _like(node, new)
    if isinstance(inner, str):
        pairs = _pairs(inner)
        step = _step(pairs, path)
        if step is None or step[1] or ";" in new:
            return None
        start, end = pairs[step[0]].span("value")
        return inner[:start] + new + inner[end:]
    changed = _replaced_in(inner, path, new) if isinstance(inner, dict | list) else None
    return Json.of(changed).text if changed is not None and isinstance(node, str) else changed


def _replaced_in(container: Container, path: str, new: str) -> "Container | None":
    step = _step(_children(container), path)
    if isinstance(container, list):
        if step is None:
            return None
        index = _indexes(container)[step[0]]
        item = _replaced(container[index], step[1], new)
        return None if item is None else [*container[:index], item, *container[index + 1 :]]
    key, rest = step or path.partition(".")[::2]
    value = _replaced(container.get(key, {} if rest else None), rest, new)
    return None if value is None else container | {key: value}


def _like(old: Node, new: str) -> Node:
    """A number that was kept as text stays text."""
    if isinstance(old, str) and old:
        return new
    return Numeral(new) if _JSON_NUMBER.fullmatch(new) else {"true": True, "false": False}.get(new, new)


def _text_of(node: Node) -> str:
    if isinstance(node, dict | list):
        return Json.of(node).text
    if isinstance(node, bool):
        return "true" if node else "false"
    return node.text if isinstance(node, Numeral) else node or ""

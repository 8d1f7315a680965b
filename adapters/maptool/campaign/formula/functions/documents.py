"""Functions of JSON."""

import re
from decimal import Decimal
from itertools import dropwhile

from gridwarden.adapters.maptool.campaign.formula.documents import Container, Json, Node, Numeral, read_json
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, FormulaError
from gridwarden.adapters.maptool.campaign.formula.functions.function import MANY, Function
from gridwarden.adapters.maptool.campaign.formula.functions.texts import spelled_integer
from gridwarden.adapters.maptool.campaign.formula.values import (
    Value,
    check_length,
    flag,
    need_integer,
    number_or_text,
    text_of,
    trim,
)

_PATH_STEP = re.compile(r"\.(\w+)|\['([\w .-]+)'\]|\[([0-9]{1,9})\]")


def _value(node: Node) -> Value:
    if isinstance(node, dict | list):
        return Json.of(node)
    if isinstance(node, Numeral):
        return number_or_text(node.text)
    return "null" if node is None else node_text(node)


def node_text(node: Node) -> str:
    """An element as a loop sees it."""
    if isinstance(node, dict | list):
        return Json.of(node).text
    if isinstance(node, Numeral):
        return node.text
    if isinstance(node, bool):
        return "true" if node else "false"
    return node or ""


def _node(value: Value) -> Node:
    if isinstance(value, Decimal):
        return Numeral(str(value))
    document = value if isinstance(value, Json) else read_json(value)
    return document.data if document else text_of(value)


def _container(value: Value) -> Container:
    """Anything that is not JSON counts as an array of itself, and the empty text as an empty one."""
    node = _node(value)
    if isinstance(node, dict | list):
        return node
    return [] if node == "" else [node]


def _index(items: list[Node], index: int) -> int:
    if not 0 <= index < len(items):
        raise FormulaError(Cause.MALFORMED, f"no element {index}")
    return index


def _get(value: Value, key: Value) -> Value:
    data = _container(value)
    if isinstance(data, dict):
        return _value(data.get(text_of(key), ""))
    return _value(data[_index(data, spelled_integer(key))])


def _set(value: Value, *pairs: Value) -> Json:
    data = _node(value) if trim(text_of(value)) else {}
    if len(pairs) % 2 or not isinstance(data, dict | list):
        raise FormulaError(Cause.MALFORMED, "json.set")
    changed = data.copy()
    for key, item in zip(pairs[::2], pairs[1::2], strict=True):
        if isinstance(changed, dict):
            changed[text_of(key)] = _node(item)
        else:
            changed[_index(changed, need_integer(key))] = _node(item)
    return Json.of(changed)


def _append(value: Value, *items: Value) -> Json:
    data = _container(value)
    return Json.of([*(data if isinstance(data, list) else [data]), *map(_node, items)])


def _position(items: list[Node], value: Value) -> int:
    wanted = _node(value)
    if isinstance(wanted, dict | list):
        raise FormulaError(Cause.UNSUPPORTED, "a search for JSON within JSON")
    for index, item in enumerate(items):
        if isinstance(item, Numeral) and isinstance(wanted, Numeral):
            if float(item.text) == float(wanted.text):
                return index
        elif item == wanted:
            return index
    return -1


def _contains(value: Value, wanted: Value) -> Decimal:
    data = _container(value)
    return flag(text_of(wanted) in data if isinstance(data, dict) else _position(data, wanted) >= 0)


def _index_of(value: Value, wanted: Value) -> Decimal:
    data = _container(value)
    if isinstance(data, dict):
        raise FormulaError(Cause.UNSUPPORTED, "json.indexOf in an object")
    return Decimal(_position(data, wanted))


def _join(items: list[str], delimiter: Value) -> str:
    check_length(len(items) * len(text_of(delimiter)))
    return text_of(delimiter).join(items)


def _fields(value: Value, delimiter: Value = ",") -> Value:
    data = _container(value)
    keys: list[Node] = [*data] if isinstance(data, dict) else [Numeral(str(n)) for n in range(len(data))]
    return Json.of(keys) if delimiter == "json" else _join(list(map(node_text, keys)), delimiter)


def _to_list(value: Value, delimiter: Value = ",") -> str:
    data = _container(value)
    if isinstance(data, dict):
        return _join(list(data), delimiter)
    items = ("null" if item is None else node_text(item) for item in data)
    # MapTool loses empty items at the start.
    return _join(list(dropwhile(lambda item: not item, items)), delimiter)


def _type(value: Value) -> str:
    document = read_json(trim(text_of(value)))
    if not document:
        return "UNKNOWN"
    return "OBJECT" if isinstance(document.data, dict) else "ARRAY"


def _read_path(value: Value, path: Value) -> Value:
    """Follow a path of plain keys and indexes, such as `guard.parts[0]`."""
    written = text_of(path)
    steps = written[1:] if written.startswith("$") else written if written.startswith("[") else f".{written}"
    node, at = _node(value), 0
    while at < len(steps) or not at:
        step = _PATH_STEP.match(steps, at)
        if not step:
            raise FormulaError(Cause.UNSUPPORTED, f"the path {written}")
        if isinstance(node, list) and step[3]:
            node = node[_index(node, int(step[3]))]
        elif isinstance(node, dict) and (key := step[1] or step[2]) in node:
            node = node[key]
        else:
            raise FormulaError(Cause.MALFORMED, f"nothing at {written}")
        at = step.end()
    # MapTool's library for paths may spell these anew.
    if node is None or (isinstance(node, Numeral) and not re.fullmatch("-?[0-9]{1,9}", node.text)):
        raise FormulaError(Cause.UNSUPPORTED, f"the value at {written}")
    return _value(node)


FUNCTIONS = {
    "json.get": Function(_get, 2, 2),
    "json.set": Function(_set, 3, MANY),
    "json.append": Function(_append, 2, MANY),
    "json.contains": Function(_contains, 2, 2),
    "json.indexOf": Function(_index_of, 2, 2),
    "json.length": Function(lambda value: Decimal(len(_container(value))), 1, 1),
    "json.isEmpty": Function(lambda value: flag(not _container(value)), 1, 1),
    "json.fields": Function(_fields, 1, 2),
    "json.toList": Function(_to_list, 1, 2),
    "json.type": Function(_type, 1, 1),
    "json.path.read": Function(_read_path, 2, 2),
}

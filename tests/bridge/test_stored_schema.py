"""The journal's format is pinned, so that no change to the code alters it unnoticed."""

import json
from enum import Enum
from typing import get_args, get_origin, get_type_hints

import attrs
import pytest

from gridwarden.bridge.journal import codec, stored_names
from gridwarden.bridge.journal.migrations import FORMAT
from gridwarden.bridge.journal.records import Owed, RulesInForce
from gridwarden.bridge.journal.store import Journal
from gridwarden.bridge.support.errors import Problem
from gridwarden.rules.model.ruling import Ruling
from gridwarden.rules.model.state import Area
from tests.harness import ROOT

PINNED = ROOT / "tests" / "samples" / str(FORMAT) / "schema.json"


def shape(kind, records):
    """Describes a type by what is stored of it, and adds the classes within it to `records`."""
    if get_origin(kind):
        members = [shape(each, records) for each in get_args(kind)]
        name = get_origin(kind).__name__
        return " | ".join(sorted(members)) if "Union" in name else f"{name}[{', '.join(members)}]"
    if kind is ...:
        return "..."
    if isinstance(kind, type) and issubclass(kind, Enum):
        return " | ".join(repr(member.value) for member in kind)
    if not attrs.has(kind):
        return kind.__name__
    name = stored_names.TAGS.get(kind) or kind.__name__
    if name not in records:
        records[name] = {}
        hints, stored = get_type_hints(kind), stored_names.stored_fields(kind)
        for field in attrs.fields(kind):
            records[name][stored[field.name]] = shape(hints[field.name], records) + default_of(field)
    return name


def default_of(field):
    if field.default is attrs.NOTHING:
        return ""
    value = field.default.factory() if isinstance(field.default, attrs.Factory) else field.default
    return f" = {json.dumps(codec.unpack(codec.encode(value)))}"


def schema():
    records = {}
    for kind in (Ruling, Owed, RulesInForce):
        shape(kind, records)
    return records


def test_the_stored_schema_is_the_pinned_one():
    """A difference needs a new format with a migration. `python -m` this module prints the schema."""
    assert schema() == json.loads(PINNED.read_text("utf-8"))


def test_each_stored_name_is_in_use():
    assert len(schema()) == len(stored_names.FIELDS)


def test_a_field_that_is_renamed_in_the_code_keeps_its_stored_name(monkeypatch):
    renamed = attrs.make_class("Renamed", {"is_armed": attrs.field(default=True, type=bool)}, frozen=True)
    monkeypatch.setitem(stored_names.FIELDS, renamed, "armed")
    with pytest.raises(NotImplementedError, match="is_armed"):
        stored_names.stored_fields(renamed)
    monkeypatch.setitem(stored_names.FIELDS, renamed, "armed:is_armed")
    assert codec.decode(codec.encode({"armed": False}), renamed).is_armed is False
    assert codec.unpack(codec.encode(renamed(False))) == {"armed": False}


AREA = codec.unpack(codec.encode(Area("1", "map", "trap", frozenset({(1, 1)}))))


@pytest.mark.parametrize(
    ("effect", "name"),
    [
        ({"is": "HazardChanged", "id": "1", "before": None, "after": AREA}, "HazardChanged"),
        ({"is": "AreaChanged", "id": "1", "before": None, "after": AREA | {"live": False}}, "live"),
    ],
)
def test_an_unknown_tag_or_field_is_an_error_that_names_it(effect, name):
    journal = Journal()
    body = codec.encode({"number": 1, "cause": {"is": "Remark", "text": ""}, "effects": [effect]})
    journal._db.execute("INSERT INTO entries VALUES (1, 0, '', 0, 0, NULL, ?)", (codec.seal(body),))
    with pytest.raises(Problem) as raised:
        journal.rebuild()
    assert (raised.value.reason.key, raised.value.reason.args["name"]) == ("journal.unknown-name", name)


if __name__ == "__main__":
    print(json.dumps(dict(sorted(schema().items())), indent=1))

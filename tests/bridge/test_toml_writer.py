"""Changing a GM's file changes the values that were meant, and nothing else."""

import itertools
import tomllib

import pytest

from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load, parse
from gridwarden.bridge.support.toml_writer import edited, new_document, save

LAYOUTS = {
    "dotted": 'extends = "x" # base\nweapons.large.bonus = 1 # big\n# rest\nsettings.a = 1\n',
    "dotted within": 'extends = "x" # base\n[weapons]\nlarge.bonus = 1 # big\n# rest\n[settings]\na = 1',
    "sections": 'extends = "x" # base\n[weapons.large]\nbonus = 1 # big\n\n# rest\n[settings]\na = 1\n',
    "inline": 'extends = "x" # base\nweapons = { large.bonus = 1 } # big\n# rest\nsettings = { a = 1 }\n',
    "unordered": 'extends = "x" # base\n[weapons.large]\nbonus = 1 # big\n# rest\n[settings]\n[weapons]',
}
CHANGES = [
    (("weapons", "large", "bonus"), 2),
    (("weapons", "large", "dice"), "2d6"),
    (("weapons", "großer Bogen", "reach"), 1.5),
    (("settings", "b"), True),
    (("rules", "fire"), 'a "b" \\ c'),
    (("format",), 1),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_takes_any_changes_and_keeps_its_comments(tmp_path, layout):
    for changes in itertools.permutations(CHANGES, 3):
        expected = tomllib.loads(LAYOUTS[layout])
        for keys, value in changes:
            table = expected
            for key in keys[:-1]:
                table = table.setdefault(key, {})
            table[keys[-1]] = value
        source = edited(parse(tmp_path, LAYOUTS[layout]), changes).source
        assert tomllib.loads(source) == expected
        assert 'extends = "x" # base' in source
        assert "bonus" in next(line for line in source.split("\n") if line.endswith("# big"))
        assert source.partition("# rest\n")[2].startswith(("settings", "[settings]"))


def test_keys_match_as_the_gm_spelled_them_and_none_removes(tmp_path):
    source = '[Tables.A]\nRule-Set = "x"\ndo = """\n[not.a.section]\nold = 1\n"""\nold = [\n  ["a"],\n]\n'
    changes = [(["tables", "a", "ruleset"], "y"), (["tables", "a", "old"], None), (["absent", "key"], None)]
    assert edited(parse(tmp_path, source), changes).source == (
        '[Tables.A]\nRule-Set = "y"\ndo = """\n[not.a.section]\nold = 1\n"""\n'
    )


def test_a_value_becomes_a_table_and_a_section_a_value(tmp_path):
    changes = [(["a", "b", "c"], [1, {"d": 2}]), (["e"], 3)]
    assert edited(parse(tmp_path, "[a]\nb = 1\n[e]\nf = 1\n"), changes).data == {
        "a": {"b": {"c": [1, {"d": 2}]}},
        "e": 3,
    }


def test_saving_keeps_line_ends_and_rights(tmp_path):
    path = tmp_path / "a.toml"
    path.write_bytes('a = "Stärke"\r\n'.encode("cp1252"))
    path.chmod(0o640)
    mode = path.stat().st_mode
    save(edited(load(path), [(["b"], 1)]))
    assert (path.read_bytes(), path.stat().st_mode) == ('a = "Stärke"\r\nb = 1\r\n'.encode(), mode)
    assert list(tmp_path.iterdir()) == [path]


def test_what_the_check_refuses_is_not_written(tmp_path):
    def refuse(document):
        raise Problem(str(document.data))

    with pytest.raises(Problem, match="'a': 1"):
        save(new_document(tmp_path / "a.toml", {"a": 1}), refuse)
    assert not list(tmp_path.iterdir())

"""The file that the GM imports. CI has no MapTool, so these pin what its parser was seen to refuse."""

import json
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwarden.adapters.maptool.macro import packing
from gridwarden.adapters.maptool.macro.menu import menu_of, sentences
from gridwarden.adapters.maptool.macro.names import pattern_for
from gridwarden.bridge.config.rulesets import shipped, shipped_ruleset
from gridwarden.rules.text.catalogue import LANGUAGES
from gridwarden.rules.text.names import fold
from tests.harness import Scene, gridwarden
from tests.maptool.macro import mtscript

FOLDER = "library/mtscript/"


def packs():
    return {name: shipped_ruleset(name).pack for name in shipped()}


@pytest.fixture(scope="module")
def files():
    return dict(packing.files(packs()))


@pytest.fixture(scope="module")
def macros(files):
    return {name.removeprefix(FOLDER)[:-4]: code for name, code in files.items() if name.endswith(".mts")}


def test_the_command_writes_the_same_file_each_time(tmp_path, files):
    done = gridwarden("addon", "maptool", "--to", tmp_path / "neuer Ordner")
    written = tmp_path / "neuer Ordner" / "gridwarden.mtlib"
    assert (done.returncode, str(written) in done.stdout) == (0, True)
    assert written.read_bytes() == packing.write(tmp_path, packs()).read_bytes()
    with zipfile.ZipFile(written) as archive:
        assert json.loads(archive.read("library.json"))["namespace"] == "gridwarden"
        assert archive.namelist() == list(files)


def test_every_macro_that_is_called_exists_and_links_lead_to_public_ones(files, macros):
    everything = " ".join(macros.values())
    for name in re.findall(r'macro\("([\w-]+)@lib:gridwarden"', everything):
        assert name in macros or f"public/{name}" in macros
    linked = re.findall(r'macroLinkText\("(\w+)@', everything)
    events = [event["mts"] for event in json.loads(files["events.json"])["legacyEvents"]]
    assert {f"public/{name}" for name in (*linked, *events, "typed", "tick", "moved")} <= macros.keys()
    steps = re.search(r"gw_known = json.append\((.*?)\)", macros["talk"])[1]
    assert {f"do/{step}" for step in re.findall(r'"([\w-]+)"', steps)} == {n for n in macros if "do/" in n}


def test_macros_keep_within_what_the_parser_takes(macros):
    for name, macro in macros.items():
        code = mtscript.bare(macro)
        assert macro.isascii(), name
        assert mtscript.deepest(code, "[", "]") and mtscript.deepest(code, "{", "}") <= 2, name
        assert all(mtscript.deepest(each, "(", ")") <= 2 for each in mtscript.options(macro)), name
        assert all(each.startswith(("gw_", "macro.")) for each in re.findall(r"([\w.]+) = ", code)), name


def test_only_the_macros_that_must_can_run_text_as_code(files, macros):
    evaluating = re.compile(
        r"\b(eval|evalMacro|execMacro|execFunction|chat|getProperty|strformat|json.evaluate)\("
    )
    assert {name for name, macro in macros.items() if evaluating.search(macro)} == {
        "do/evaluate",
        "states",
        "public/call",
        "public/onTokenMove",
    }
    assert "mts_properties.json" not in files, "no link may run without a click"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_sentence_is_there(macros, language):
    everything = " ".join(macros.values())
    keys = re.findall(
        r'(?:"key", |gw_key = |gw_trouble = |gw_words, |return\(0, )"([\w-]+[a-z])"', everything
    )
    assert len(keys) > 15
    keys = set(keys) - {"texts", "menu", "menus", "packs"}
    assert {*keys, "refused", "mismatch", "down", "select", "states-added"} <= sentences(language).keys()


@pytest.mark.parametrize("name", shipped())
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_pack_has_its_buttons_and_states(files, name, language):
    pack = shipped_ruleset(name).pack
    menu = json.loads(files[f"library/public/words/{language}.json"])["menus"][name]
    assert menu == menu_of(pack, language)
    typed = {key for key, action in pack.actions.items() if not action.reaction} - {"move"}
    assert {action["word"] for action in menu["actions"]} == typed
    made = [state["made"].split()[0] for state in menu["states"]]
    assert [pack.find("conditions", each) for each in made] == [
        k for k, c in pack.conditions.items() if c.shown
    ]
    assert all(re.fullmatch(state["pattern"], each) for state, each in zip(menu["states"], made, strict=True))


def test_a_house_rules_label_stays_text(tmp_path):
    rules = 'extends = "chaos"\n[actions.shout]\nen = "<b>shout</b>"\nsteps = "say(moves-further)"\n'
    menu = menu_of(Scene(tmp_path, house_rules=rules, tokens={}).table.pack, "en")
    label = next(action["label"] for action in menu["actions"] if action["word"] == "shout")
    assert label == "<span>&lt;b&gt;shout&lt;/b&gt;</span>"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("aAeEosuäÖüßé _-.+(5", min_size=1, max_size=6), min_size=2, max_size=2))
def test_a_pattern_takes_a_name_in_any_spelling_and_no_other(names):
    ours, theirs = names
    if fold(ours):
        assert re.fullmatch(pattern_for([ours]), fold(ours))
        assert not re.fullmatch(pattern_for([ours]), theirs.lower()) or fold(theirs) == fold(ours)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("max HP", "Max_HP"),
        ("Stärke", "STAERKE"),
        ("groesse", "größe"),
        ("max. LP", "max.lp"),
        ("Épée", "épée"),
    ],
)
def test_a_pattern_folds(ours, theirs):
    assert re.fullmatch(pattern_for([ours]), theirs)


def test_the_panel_knows_which_actions_are_not_for_heroes():
    actions = menu_of(shipped_ruleset("dnd5e").pack, "en")["actions"]
    only = {action["word"]: action["only"] for action in actions}
    assert (only["roll-on"], only["dodge"]) == ("others", "")

"""German and English say the same things, and the code asks only for sentences that exist."""

import ast
import re

import pytest

from gridwarden.bridge.config.rulesets import shipped, shipped_ruleset
from gridwarden.bridge.support.phrases import phrases
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.text.catalogue import PLACEHOLDER
from tests.harness import ROOT


def placeholders(sentence):
    return {found[1] for found in PLACEHOLDER.finditer(sentence)}


@pytest.mark.parametrize("pack", [None, *shipped()])
def test_both_languages_have_each_sentence_with_the_same_placeholders(pack):
    for key, versions in (shipped_ruleset(pack).pack.phrases if pack else phrases()).items():
        assert set(versions) == {"en", "de"}, key
        assert placeholders(versions["en"]) == placeholders(versions["de"]), key


def keys_in(node):
    if isinstance(node, ast.IfExp):
        return keys_in(node.body) + keys_in(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def test_each_sentence_in_the_code_exists_and_gets_its_arguments():
    checked = 0
    for path in (
        path for folder in ("rules", "adapters", "bridge") for path in (ROOT / folder).rglob("*.py")
    ):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if (
                isinstance(call, ast.Call)
                and getattr(call.func, "id", "") in ("text", "refuse")
                and call.args
            ):
                given = {keyword.arg for keyword in call.keywords}
                for key in keys_in(call.args[0]):
                    assert key in phrases(), f"{path.name}: {key}"
                    assert None in given or placeholders(phrases()[key]["en"]) <= given, f"{path.name}: {key}"
                    checked += 1
    assert checked > 200


def test_each_command_has_help_and_a_german_name():
    words = shipped_ruleset("chaos").pack.words
    assert [name for name in BUILTINS if f"about.{name}" not in phrases() or not words[name].de] == []


@pytest.mark.parametrize("name", [*BUILTINS, "as"])
def test_a_commands_german_form_has_words_that_mean_the_english_ones(name):
    pack = shipped_ruleset("chaos").pack

    def meant(form):
        words = [word for word in re.findall(r"[^\W\d][\w-]*", form) if not word.isupper()]
        return ["on" if word == "an" else pack.find("words", word) or word for word in words]

    form = phrases()[f"form.{name}"]
    assert meant(form["de"]) == meant(form["en"])
    assert meant(form["en"])[0] == name

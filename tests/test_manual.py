"""The manual's links lead somewhere, and it names every command."""

import re

import pytest

from gridwarden.bridge.config.rulesets import shipped, shipped_ruleset
from gridwarden.rules import engine  # noqa: F401 (it registers the commands)
from gridwarden.rules.commands.registry import BUILTINS
from tests.harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_common_command_is_in_the_manual():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert [name for name in BUILTINS if not re.search(rf"`{name}[ `]", page)] == []


@pytest.mark.parametrize("name", shipped())
def test_every_action_is_on_its_rule_sets_page(name):
    page, actions = (
        (ROOT / "docs" / "rules" / f"{name}.md").read_text("utf-8"),
        shipped_ruleset(name).pack.actions,
    )
    assert [key for key, action in actions.items() if not action.reaction and f"`{key}" not in page] == []

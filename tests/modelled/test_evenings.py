"""Seeded evenings on every rule set, and proof that they notice a product that is broken."""

import pytest

from gridwarden.bridge.config.rulesets import shipped
from gridwarden.rules.commands import explain
from gridwarden.rules.model import hearing
from gridwarden.rules.model.ruling import EVERYONE, Line
from gridwarden.rules.reconcile import recount
from gridwarden.rules.reconcile.mirror import shifted
from gridwarden.rules.runtime import draft
from gridwarden.rules.runtime.tray import Tray
from tests.modelled.evening import fault_in, moves_of, report

SEEDS = 50


@pytest.mark.parametrize("first", range(len(shipped())), ids=sorted(shipped()))
def test_hit_points_follow_the_ledger_and_no_secret_gets_out(first):
    for seed in range(first, SEEDS, len(shipped())):
        assert not (found := report(seed)), found


def as_a_difference(token, sheet, change, _maxima):
    return {change.stat: shifted(sheet.get(change.stat), change.before, change.after)}


def for_everyone(game, pack, part, to=EVERYONE, *, chat=True):
    return Line(part, to, chat)


def every_line(request, ruling):
    return tuple(hearing.Heard(line.text).quotation for line in ruling.lines)


BREAKAGES = {
    "undo ignores overkill": (recount, "_redone", as_a_difference, "hit points"),
    "amend rolls anew": (Tray, "take_kept", lambda *_: [], "rolled anew"),
    "rulings name the hidden": (draft, "line_for", for_everyone, "leak"),
    "log and why quote everything": (explain, "_told", every_line, "leak"),
    "the GM's notes are public": (draft, "GM_ONLY", EVERYONE, "leak"),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_product_is_noticed(monkeypatch, breakage):
    owner, name, broken, complaint = BREAKAGES[breakage]
    monkeypatch.setattr(owner, name, broken)
    faults = (fault_in(seed, moves_of(seed)) for seed in range(1, 400))
    assert any(str(found[0]).startswith(complaint) for found in faults if found)

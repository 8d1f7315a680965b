"""A small table under a GM's own rules."""

import pytest

from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from tests.harness import Scene
from tests.rules.cast import foe, hero

EITHER_FORMAT = pytest.mark.parametrize("version", [1, 2])
AIMED = '[actions.x]\ntakes = { target = "token" }\n'


def table_with(folder, rules, version=2, *, base="chaos", tokens=None, **keys):
    """The rules start on line 3 of their file."""
    head = f'format = {version}\nextends = "{base}"\n'
    return Scene(folder, house_rules=head + rules, tokens=tokens or {"Mara": hero(), "Orc": foe()}, **keys)


def refusal(folder, rules, version=2):
    """Why these rules do not load, in English and in German."""
    with pytest.raises(Problem) as raised:
        table_with(folder, rules, version)
    return [catalogue(language).render(raised.value.reason) for language in ("en", "de")]

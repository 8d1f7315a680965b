"""The editors for a rule set's weapons, cards and conditions. Each writes to the table's house rules."""

from gridwarden.bridge.console.editors.conditions import ConditionEditor
from gridwarden.bridge.console.editors.editor import Editor
from gridwarden.bridge.console.editors.items import CardEditor, WeaponEditor

EDITORS: dict[str, type[Editor]] = {
    each.section: each for each in (WeaponEditor, CardEditor, ConditionEditor)
}

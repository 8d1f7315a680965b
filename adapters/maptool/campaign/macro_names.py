"""The name of a macro in the configuration."""

import re
from typing import Any

from attrs import Attribute

from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text

_MACRO = re.compile(
    r"[^@\[\]{}\"\\\x00-\x1f]+@(?:lib:[^@\[\]{}\"\\\x00-\x1f]+|token|campaign)", re.IGNORECASE
)


def names_a_macro(_: object, setting: "Attribute[Any]", value: str) -> None:
    """A validator for a setting that is empty, or names a macro with its place."""
    if value and not _MACRO.fullmatch(value):
        raise Refused(text("maptool.settings.macro", key=setting.name), quoted=setting.name)

"""Tells what a property's raw text is: JSON, a formula, a number or plain text."""

import re
from decimal import Decimal

from gridwarden.adapters.maptool.campaign.formula.cache import parsed_once
from gridwarden.adapters.maptool.campaign.formula.documents import Json, read_json
from gridwarden.adapters.maptool.campaign.formula.failures import FormulaError
from gridwarden.adapters.maptool.campaign.formula.rolls import Roll, split_rolls
from gridwarden.adapters.maptool.campaign.formula.scope import Program, failing
from gridwarden.adapters.maptool.campaign.formula.templates import compile_template
from gridwarden.adapters.maptool.campaign.formula.values import (
    Value,
    check_length,
    number_or_text,
    text_of,
    trim,
)
from gridwarden.adapters.maptool.campaign.formula.words import NAME

# No expression starts like this, whereas `{a=1}` is an assignment before it is lenient JSON.
_OBJECT = re.compile(rf"""\{{\s*(?:\}}|(?:"(?:[^"\\]|\\.)*"|'[^']*'|[0-9]+|{NAME.pattern})\s*:)""")


def is_formula(raw: str) -> bool:
    """Whether MapTool would run something in this text. JSON, numbers and plain text are no formulas.

    JSON beyond our limits counts as a formula, since callers must not overwrite that either.
    """
    return ("{" in raw or "[" in raw) and isinstance(compile_property(raw), Program)


@parsed_once
def compile_property(raw: str) -> Value | Program:
    """The value of a raw text, or the program for it."""
    try:
        if "{" not in raw and "[" not in raw:
            return number_or_text(trim(raw))
        check_length(len(raw))
        if document := _stored_json(raw):
            return document
        if any(isinstance(part, Roll) for part in split_rolls(raw)):
            return compile_template(raw)
        return settle(trim(raw))
    except FormulaError as error:
        return failing(error.failure)


def settle(output: Value) -> Value:
    """What `getProperty` makes of a formula's output. An array stays text until a variable is read."""
    if isinstance(output, Decimal):
        return output
    text = text_of(output)
    return (read_json(text) if text.startswith("{") else None) or number_or_text(text)


def _stored_json(raw: str) -> Json | None:
    if raw.startswith("["):
        return read_json(raw)
    text = trim(raw)
    return read_json(text) if _OBJECT.match(text) else None

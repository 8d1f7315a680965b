"""Sheet values as GMs type them: read rightly or left as text, and written back in the same form."""

import re
from typing import TypeGuard

Stat = bool | int | float | str
"""A sheet value. Text stays text; a rule that needs a number then names it to the GM."""

# At most two decimals: "1.000" is a thousand in German and one in English, so it stays text.
_NUMBER = re.compile(
    r"(?P<lead>\s*)(?P<sign>[-+−–]?) ?(?P<whole>[0-9]{1,15})(?:(?P<point>[.,])(?P<part>[0-9]{1,2}))?"
    r"(?P<rest>\s*(?:/\s*(?P<maximum>[0-9]{1,15})\s*)?(?P<remark>\([^)]*\).*)?)",
    re.DOTALL,
)


def read_stat(raw: str) -> Stat | None:
    """`+5`, ` 17 `, `1,5` and the first half of `12/20` are numbers; empty is None; the rest is text."""
    found = _NUMBER.fullmatch(raw)
    return _number_in(found) if found and not found["remark"] else raw.strip() or None


def read_field(raw: str) -> Stat | None:
    """Like `read_stat`, for a field of a sheet. There a number may have a remark: `15 (leather armor)`."""
    found = _NUMBER.fullmatch(raw)
    return _number_in(found) if found else raw.strip() or None


def _number_in(found: re.Match[str]) -> int | float:
    size = float(f"{found['whole']}.{found['part']}") if found["part"] else int(found["whole"])
    return tidy(size if found["sign"] in ("", "+") else -size)


def read_maximum(raw: str) -> int | None:
    """The second half of `12/20`."""
    found = _NUMBER.fullmatch(raw)
    return int(found["maximum"]) if found and found["maximum"] else None


def write_maximum(maximum: int, like: str) -> str:
    """A text like `12/20`, with another second half."""
    found = _NUMBER.fullmatch(like)
    assert found and found["maximum"]
    return f"{like[: found.start('maximum')]}{maximum}{like[found.end('maximum') :]}"


def write_stat(value: Stat | None, like: str = "") -> str:
    """The text for a value, in the form of the text that it replaces."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    found = _NUMBER.fullmatch(like)
    if isinstance(value, str) or not found:
        return str(value)
    digits = str(tidy(value)).replace(".", found["point"] or ".")
    plus = "+" if found["sign"] == "+" and value >= 0 else ""
    return f"{found['lead']}{plus}{digits}{found['rest']}"


def is_number(value: object) -> TypeGuard[int | float]:
    """True and false are no numbers here."""
    return type(value) in (int, float)


def tidy(number: float) -> int | float:
    """Whole numbers as ints, and no binary dust on the rest."""
    if type(number) is int:
        return number
    number = round(number, 6)
    return int(number) if number == int(number) else number

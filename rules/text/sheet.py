"""Sheet values as GMs type them: read rightly or left as text, and written back in the same form."""

import re

Stat = bool | int | float | str
"""A sheet value. Text stays text; a rule that needs a number then names it to the GM."""

# At most two decimals: "1.000" is a thousand in German and one in English, so it stays text.
_NUMBER = re.compile(
    r"(?P<lead>\s*)(?P<sign>[-+−–]?) ?(?P<whole>[0-9]{1,15})(?:(?P<point>[.,])(?P<part>[0-9]{1,2}))?"
    r"(?P<rest>\s*(?:/\s*(?P<maximum>[0-9]{1,15})\s*)?)"
)


def read_stat(raw: str) -> Stat | None:
    """`+5`, ` 17 `, `1,5` and the first half of `12/20` are numbers; empty is None; the rest is text."""
    if found := _NUMBER.fullmatch(raw):
        size = float(f"{found['whole']}.{found['part']}") if found["part"] else int(found["whole"])
        return tidy(size if found["sign"] in ("", "+") else -size)
    return raw.strip() or None


def read_maximum(raw: str) -> int | None:
    """The second half of `12/20`."""
    found = _NUMBER.fullmatch(raw)
    return int(found["maximum"]) if found and found["maximum"] else None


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


def tidy(number: float) -> int | float:
    """Whole numbers as ints, and no binary dust on the rest."""
    if type(number) is int:
        return number
    number = round(number, 6)
    return int(number) if number == int(number) else number

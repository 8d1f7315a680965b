"""Whether a word is an obvious slip of one letter for another. Both are folded."""

SHORTEST = 4
_LONG = 8
"""From this length on, one wrong letter hardly ever makes another word."""
_ROWS = ("qwertzuiop", "qwertyuiop", "asdfghjkl", "yxcvbnm", "zxcvbnm")


def is_slip(typed: str, meant: str, *, name: bool = False) -> bool:
    """A letter left out, added, swapped with the next, or hit beside its key. A name allows any wrong one."""
    if name and typed.replace("c", "k") == meant.replace("c", "k"):
        return True
    if min(len(typed), len(meant) + name) < SHORTEST or abs(len(typed) - len(meant)) > 1:
        return False
    if typed == meant or not (typed + meant).isalpha():
        return False
    same = next((at for at, (a, b) in enumerate(zip(f"{typed} ", f"{meant} ", strict=False)) if a != b))
    rest, other = typed[same:], meant[same:]
    if len(rest) == len(other) and rest[:2] == other[1::-1] and rest[2:] == other[2:]:
        return True
    # Another first letter mostly makes another word.
    if not same:
        return len(meant) >= _LONG and (rest[1:] in (other, other[1:]) or rest == other[1:])
    if len(rest) != len(other):
        doubled = len(rest) > len(other) and rest[0] == typed[same - 1]
        return (rest[1:] == other and (doubled or len(meant) + name > SHORTEST)) or rest == other[1:]
    beside = any(rest[0] + other[0] in row or other[0] + rest[0] in row for row in _ROWS)
    return rest[1:] == other[1:] and len(meant) > SHORTEST and (name or beside or len(meant) >= _LONG)

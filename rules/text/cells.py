"""Cells as people write them: `5,2`, or `5C` as MapTool's coordinate overlay does."""

import re

from gridwarden.rules.text.refusal import refuse

Cell = tuple[int, int]
MAX_CELLS = 10_000

_PAIR = re.compile(r"\(?(-?[0-9]{1,7}),(-?[0-9]{1,7})\)?")
_LETTERED = re.compile(r"(-?[0-9]{1,7})(-?)([A-Za-z]{1,3})")
_LETTER_FIRST = re.compile(r"([A-Za-z]{1,2})([0-9]{1,7})")
_SPACED_PAIR = re.compile(r"(?<![\w,])(-?[0-9]+) *, *(-?[0-9]+)(?!\w)")


def close_up(line: str) -> str:
    """`3, 0` is `3,0`."""
    return _SPACED_PAIR.sub(r"\1,\2", line.replace("−", "-"))


def read_cell(word: str) -> Cell | None:
    word = word.rstrip(",;")
    if found := _PAIR.fullmatch(word):
        return int(found[1]), int(found[2])
    if found := _LETTERED.fullmatch(word):
        # The overlay calls the row above A "-A".
        return int(found[1]), -_row(found[3]) - 1 if found[2] else _row(found[3])
    if found := _LETTER_FIRST.fullmatch(word):
        return int(found[2]), _row(found[1])
    return None


def _row(letters: str) -> int:
    row = 0
    for letter in letters.upper():
        row = row * 26 + ord(letter) - ord("A") + 1
    return row - 1


def read_cells(word: str) -> list[Cell] | None:
    """One cell, or the rectangle `2,0..4,1`."""
    first, _, last = word.partition("..")
    start, end = read_cell(first), read_cell(last or first)
    if start is None or end is None:
        return None
    columns, rows = (range(min(a, b), max(a, b) + 1) for a, b in zip(start, end, strict=True))
    if len(columns) * len(rows) > MAX_CELLS:
        raise refuse("area.too-large", limit=MAX_CELLS)
    return [(x, y) for x in columns for y in rows]


def cells_in(line: str) -> frozenset[Cell]:
    cells: set[Cell] = set()
    for word in close_up(line).replace(";", " ").split():
        found = read_cells(word)
        if found is None:
            raise refuse("command.not-cell", word=word)
        cells.update(found)
        if len(cells) > MAX_CELLS:
            raise refuse("area.too-large", limit=MAX_CELLS)
    return frozenset(cells)

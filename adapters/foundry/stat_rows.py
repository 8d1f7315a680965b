"""Finds stats in a sheet's tables, where a row has a stat's name, its value and perhaps its maximum."""

from collections import defaultdict
from collections.abc import Iterable

from gridwarden.adapters.common.sources import CURRENT, MAXIMUM
from gridwarden.adapters.foundry.stat_places import Place, Values, stat_in
from gridwarden.rules.text.names import fold

_DELETED = ("$deleted", "deleted")


class Rows:
    def __init__(self, patterns: Iterable[str], values: Values) -> None:
        """A pattern such as `system.props.*.*.*` ends with the table, the row and the column."""
        self._values = values
        shapes = [(pattern.partition("*")[0], pattern.count(".")) for pattern in patterns]
        self._rows: defaultdict[str, dict[str, object]] = defaultdict(dict)
        for path, value in values.items():
            if any(path.startswith(start) and path.count(".") == dots for start, dots in shapes):
                row, _, column = path.rpartition(".")
                self._rows[row][column] = value

    def find(self, names: Iterable[str]) -> tuple[Place, Place]:
        """The value and the maximum in the row of one of these names. Between two rows we do not choose."""
        wanted = set(map(fold, names))
        found = [
            row
            for row, cells in self._rows.items()
            if not any(map(cells.get, _DELETED))
            if any(isinstance(cell, str) and fold(cell) in wanted for cell in cells.values())
        ]
        if len(found) != 1:
            return Place(), Place()
        columns = self._rows[found[0]]
        maxima = [each for each in columns if any(word in fold(each) for word in MAXIMUM)]
        values = [each for each in columns if each not in maxima and fold(each).startswith(CURRENT)]
        return self._only(found[0], values), self._only(found[0], maxima)

    def _only(self, row: str, columns: list[str]) -> Place:
        if len(columns) != 1:
            return Place()
        return Place(path := f"{row}.{columns[0]}", stat_in(self._values[path]))

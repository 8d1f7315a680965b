"""Joining a MapTool campaign whose stats are formulas, beside one whose stats are numbers."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from gridwarden.adapters.maptool.campaign.schema import wire
from scripts.benchmark.peers import MapToolPeer
from scripts.benchmark.rig import Floor, daemon_for

TOKENS = 3000
RUNS = 5

FORMULAS = {
    "hp_max": "{ceiling(8 + 4.5 * (Level - 1) + Level * str)}",
    "hp": "{hp_max}",
    "hp_temp": "{max(Level - 10, 0)}",
    "str": "{floor((Might - 10) / 2)}",
    "ref": "{floor((Grace - 10) / 2)}",
    "int": "{floor((Wit - 10) / 2)}",
    "ac": "{10 + armor_level + min(ref, 4)}",
    "armor_level": "[r: if(Might > 13, 4, 2)]",
    "soak": "{floor(armor_level / 2)}",
    "mkp": "{max(int, 0) * Level}",
    "mc": "{ceiling(Level / 4)}",
    "move_bonus": "{if(armor_level > 3, -1, 0)}",
    "weapon_skill": "{mc + 1 + str}",
    "magic_skill": "{mc + 1 + int}",
    "athletics": "{str + mc}",
    "acrobatics": "{ref + mc + move_bonus}",
    "stealth": "{acrobatics - soak}",
    "perception": "{int + 2}",
    "sleight": "[h: knack = ref + mc][r: knack * 2]",
    "aim": "{ref + floor(Level / 2)}",
}
"""Each is a stat of the rules, so each has to be worked out."""

Sheet = Callable[[int], Mapping[str, object]]


def _scores(row: int) -> dict[str, int]:
    """No two tokens have the same."""
    return {"Level": 1 + row % 20, "Might": 8 + row // 20 % 11, "Grace": 8 + row // 220, "Wit": 8 + row % 7}


def _numbers(row: int) -> Mapping[str, object]:
    return _scores(row) | {stat: 1 + (row + place) % 20 for place, stat in enumerate(FORMULAS)}


def _formulas(row: int) -> Mapping[str, object]:
    return _scores(row) | FORMULAS


class SheetPeer(MapToolPeer):
    def __init__(self, sheet: Sheet) -> None:
        super().__init__(TOKENS, 0)
        self._sheet = sheet

    def _token(self, row: int, path: Sequence[int] = ()) -> dict[str, Any]:
        properties = [{"key": key, "value": str(value)} for key, value in self._sheet(row).items()]
        return super()._token(row, path) | {"properties": properties}

    def _welcome(self, _: Any) -> None:
        declared = {"properties": [{"name": name} for name in self._sheet(0)]}
        definitions = {"types": [{"name": "Basic", "declared": declared}]}
        campaign = {"id": "C" * 32, "definitions": definitions, "zones": [self._zone]}
        self._post(wire.Handshake(welcome={"gm": True}))
        self._post(wire.Message(set_campaign={"campaign": campaign}))
        self._joined.set()


async def formulas(folder: Path, floor: Floor) -> AsyncIterator[tuple[str, str, str, bool]]:
    joins: dict[Sheet, list[float]] = {_numbers: [], _formulas: []}
    # In turn, so that both meet the same load.
    for run in range(RUNS):
        for sheet, samples in joins.items():
            async with daemon_for(folder / f"{sheet.__name__}{run}", [SheetPeer(sheet)], 50) as daemon:
                samples.append(daemon.joining)
    plain, worked_out = median(joins[_numbers]), median(joins[_formulas])
    found = f"{worked_out * 1000:.0f} ms, {worked_out / plain:.2f} × the {plain * 1000:.0f} ms"
    work = f"MapTool: joining {TOKENS:,} tokens with {len(FORMULAS)} formulas each"
    yield work, "2 × with numbers", found, worked_out <= 2 * plain

"""Lays out hit points over the rounds: a small chart for each combatant, all on one scale."""

from typing import ClassVar

from attrs import frozen

from gridwarden.bridge.review.scene import Json
from gridwarden.rules.text.catalogue import Catalogue

MAX_LABELLED = 8


@frozen
class ChartPoint:
    round: int
    hp: str
    x: int
    y: int


@frozen
class Chart:
    """One combatant's hit points, in the coordinates of `templates/chart.html`."""

    WIDTH: ClassVar[int] = 220
    HEIGHT: ClassVar[int] = 104
    MARGIN: ClassVar[int] = 20
    FLOOR: ClassVar[int] = HEIGHT - MARGIN

    name: str
    side: str
    points: list[ChartPoint]

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{point.y}" for point in self.points)

    @property
    def labelled(self) -> list[ChartPoint]:
        """As many points as have room for their numbers, the last one among them."""
        points = self.points
        return points if len(points) <= MAX_LABELLED else [*points[: -2 : len(points) // 4], points[-1]]


def charts(fight: Json, party: set[str], words: Catalogue) -> list[Chart]:
    """A chart for each combatant of the fight whose hit points are known."""
    values = [hp for each in fight["health"] for hp in each["hp"] if hp is not None]
    low, high = min([0, *values]), max([1, *values])
    return [
        Chart(each["name"], "party" if each["token"] in party else "other", points)
        for each in fight["health"]
        if (points := _points(each["hp"], low, high, words))
    ]


def _points(by_round: list[float | None], low: float, high: float, words: Catalogue) -> list[ChartPoint]:
    last = max(len(by_round) - 1, 1)
    width, height = Chart.WIDTH - 2 * Chart.MARGIN, Chart.FLOOR - Chart.MARGIN
    return [
        ChartPoint(
            number,
            words.render(hp),
            round(Chart.MARGIN + number / last * width),
            round(Chart.FLOOR - (hp - low) / (high - low) * height),
        )
        for number, hp in enumerate(by_round)
        if hp is not None
    ]

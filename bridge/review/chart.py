"""Hit points over the rounds, as SVG: a small chart for each combatant, all on one scale."""

from html import escape

from gridwarden.bridge.review.formats import Wording
from gridwarden.bridge.review.scene import Json

WIDTH, HEIGHT, MARGIN = 220, 104, 20
MAX_LABELLED = 8


def charts(fight: Json, party: set[str], say: Wording) -> str:
    values = [hp for each in fight["health"] for hp in each["hp"] if hp is not None]
    scale = (min([0, *values]), max([1, *values]))
    return "".join(_chart(each, scale, each["token"] in party, say) for each in fight["health"])


def _chart(series: Json, scale: tuple[float, float], friendly: bool, say: Wording) -> str:
    (low, high), last, floor = scale, max(len(series["hp"]) - 1, 1), HEIGHT - MARGIN
    points = [
        (
            round,
            hp,
            MARGIN + round / last * (WIDTH - 2 * MARGIN),
            floor - (hp - low) / (high - low) * (floor - MARGIN),
        )
        for round, hp in enumerate(series["hp"])
        if hp is not None
    ]
    if not points:
        return ""
    line = " ".join(f"{x:.0f},{y:.0f}" for _, _, x, y in points)
    labelled = points if len(points) <= MAX_LABELLED else [*points[: -2 : len(points) // 4], points[-1]]
    marks = "".join(
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3"/>'
        f'<text class="value" x="{x:.0f}" y="{y - 7:.0f}">{say.words.render(hp)}</text>'
        f'<text x="{x:.0f}" y="{HEIGHT - 4}">{round or say("start")}</text>'
        for round, hp, x, y in labelled
    )
    spoken = escape(f"{series['name']}: {', '.join(say.words.render(hp) for _, hp, _, _ in points)}")
    return (
        f'<figure class="chart {"party" if friendly else "other"}">'
        f"<figcaption>{escape(series['name'])}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{spoken}">'
        f'<polygon points="{points[0][2]:.0f},{floor} {line} {points[-1][2]:.0f},{floor}"/>'
        f'<line x1="{MARGIN}" x2="{WIDTH - MARGIN}" y1="{floor}" y2="{floor}"/>'
        f'<polyline points="{line}"/>{marks}</svg></figure>'
    )

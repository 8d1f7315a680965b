"""The way that the console draws when the GM tries a walk."""

import pytest

from gridwarden.bridge.console import rehearsal
from gridwarden.bridge.review.rulebook import Rulebook
from tests.dungeon.support import dungeon


@pytest.mark.parametrize(
    ("option", "last", "end"),
    [
        ("teleport=7,7", 2, (7, 7)),
        ("teleport=4,0", 2, (4, 0)),
        ("push=0,2", 2, (2, 2)),
        ("stop", 2, (2, 0)),
        ("damage=1", 5, (5, 0)),
    ],
)
def test_the_way_ends_where_the_token_stops_walking(tmp_path, option, last, end):
    scene = dungeon(tmp_path)
    scene.do(f"trap 2,0 {option}")
    table = scene.table
    tried = rehearsal.walk(table, Rulebook(table.pack, table.catalogue), scene.token("Ada").id, [(5, 0)])
    assert (list(tried["way"]), tried["cells"]) == ([(x, 0) for x in range(last + 1)], [end])

"""Model-written lines, by writers who had seen the rulebooks or the manual, and not the parser.

`means` is what the writer meant. `reads` is what the line is taken for: a command, an offer, or "nothing".
A line that is understood one day gets its command there, once that has been checked against `means`.
"""

import json
from pathlib import Path

import pytest

from tests.understanding.cast import read, table

LINES = [json.loads(each) for each in Path(__file__).with_name("lines.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("ruleset", sorted({each["ruleset"] for each in LINES}))
def test_each_line_is_taken_for_what_was_meant_or_for_nothing(tmp_path, ruleset):
    scene, lines = table(tmp_path, ruleset), [each for each in LINES if each["ruleset"] == ruleset]
    found = [(each["line"], read(scene, each["by"], each["line"])) for each in lines]
    assert found == [(each["line"], each["reads"]) for each in lines]
    talk = (each for each in lines if each["means"] == "nothing")
    assert all(each["reads"].split()[0] in ("nothing", "offer") for each in talk)

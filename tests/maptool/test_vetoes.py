"""A drag that the campaign's own macro takes back is never reported."""

import pytest

from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.rules.model.events import MoveVetoed, TokenSeen, TokensMoved
from tests.maptool.clients import IN_A_DIALOG, answer, questions, walk, with_addon
from tests.maptool.moves import new_token, put, update
from tests.maptool.recorded import CRYPT, EOWYN
from tests.maptool.server import copy_of
from tests.maptool.stage import pixel
from tests.maptool.table import Table, only

PATH = [(x, 2) for x in range(2, 8)]


def library(label):
    entry = wire.MacroEntry(macro={"label": label}).SerializeToString()
    return new_token("Lib:Frame", pixel((9, 9)), macros=[entry])


def judged_drag():
    """Returns the table, the put that would veto the drag, and our question to the dragger."""
    table = Table()
    table.relay(put(CRYPT, library("onTokenMove")))
    back = copy_of(table.server.token(EOWYN))
    back.ClearField("path")
    assert table.relay(*walk(table, EOWYN, PATH)) == []
    (question,) = questions(table.take())
    return table, put(CRYPT, back), question


def paths(reports):
    return [list(move.path) for moved in only(TokensMoved, reports) for move in moved.moves]


def test_without_such_a_macro_a_drag_waits_for_nothing():
    table = Table()
    table.relay(put(CRYPT, library("onCampaignLoad")))
    with_addon(table)
    assert (paths(table.relay(*walk(table, EOWYN, PATH))), table.take()) == ([PATH], [])


def test_an_allowed_drag_is_reported_as_soon_as_the_dragger_is_done():
    table, _, question = judged_drag()
    assert (question.target, paths(table.relay(answer(question)))) == ("Host", [PATH])


def test_a_vetoed_drag_is_no_event_even_if_the_macro_edits_the_token_first():
    table, veto, question = judged_drag()
    veto.put_token.token.properties.add(key="AC", value="3")
    reports = table.relay(update(CRYPT, EOWYN, Update.PROPERTY, "AC", "3"), veto, answer(question))
    assert [type(report) for report in reports + table.wait(60)] == [TokenSeen]
    table.relay(*walk(table, EOWYN, PATH[:3]))
    assert paths(table.relay(answer(*questions(table.take())))) == [PATH[:3]]


@pytest.mark.parametrize(("cell", "reported"), [((2, 2), []), ((4, 2), [PATH[:3]])])
def test_a_macro_that_moves_the_token_back_shortens_the_drag(cell, reported):
    table, _, question = judged_drag()
    assert paths(table.relay(update(CRYPT, EOWYN, Update.XY, *pixel(cell)), answer(question))) == reported


def test_the_drag_waits_while_the_macro_shows_a_dialog():
    table, veto, question = judged_drag()
    for _ in range(30):
        assert table.relay(answer(question, IN_A_DIALOG)) + table.wait(0.25) == []
        (question,) = questions(table.take())
    assert table.relay(veto, answer(question)) == []


def test_a_client_that_never_answers_holds_nothing_up_for_long():
    table, veto, _ = judged_drag()
    assert paths(table.wait(5)) == [PATH]
    assert table.relay(veto) == [MoveVetoed(EOWYN, (2, 2))]


def test_a_macro_that_is_added_during_play_counts():
    table, token = Table(), library("other")
    saved = {"macros": {"macros": [{"label": "onMultipleTokensMove"}]}}
    table.relay(put(CRYPT, token), update(CRYPT, token.id, Update.MACRO, saved))
    assert table.relay(*walk(table, EOWYN, PATH)) == []

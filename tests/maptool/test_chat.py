import pytest

from gridwarden.adapters.writes import Channel, Say
from gridwarden.rules.model.events import Command
from tests.maptool import recorded
from tests.maptool.moves import said, whispered
from tests.maptool.recorded import BORIN, CRYPT, EOWYN, MOOR
from tests.maptool.table import Table


@pytest.fixture
def table():
    table = Table()
    table.play("player_arrives")
    return table


def test_recorded_chat(table):
    attack = {"player": "Alice", "gm": False, "map": CRYPT}
    assert table.play("chat_kinds") == [
        Command("attack Ogre", overheard=True, **attack),
        Command("attack Ogre", **attack),
    ]
    assert table.play("chat_addon_command") == [Command("attack Ogre hard", **attack)]
    assert [command.text for command in table.play("chat_edge_cases")] == ["attack [Ogre", "calc 3"]


def test_the_senders_role_and_map(table):
    assert table.relay(said("Host", "!undo")) == [Command("undo", "Host", gm=True, overheard=True, map=CRYPT)]
    table.play("player_changes_map")
    assert table.relay(said("Alice", "!hide"))[0].map == MOOR
    assert table.session.gm_map() == CRYPT


def test_lines_that_are_no_commands(table):
    by_macro = said("Host", "!undo")
    by_macro.chat.line.ClearField("transform")
    talk = [said("Alice", words) for words in ("!!!", "! look", "!", "no! stop", "!a" + "b" * 30_000)]
    others = [said("Mallory", "!undo"), said("bot", "!undo"), whispered("Alice", "Host", "!hide")]
    assert table.relay(by_macro, *talk, *others) == []
    table.play("player_leaves")
    assert table.relay(said("Alice", "!hide")) == []


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("w bo !trap 5C", "trap 5C"),
        ('whisper "Bot"   falle  5C', "falle 5C"),
        ("reply yes", "yes"),
        ("w Bot damage Ogre \x1e\x01\x021d8+2 = 2 + 2 = 4\x1e", "damage Ogre 4"),
        ("w Bot heal Ogre \x1e\x01g\x021d20 = 2\x1f2\x1e", "heal Ogre 2"),
        ("w Bot <!-- button --> <b>hide</b>\n", "hide"),
    ],
)
def test_whispers(table, typed, command):
    message = whispered("Alice", "BOT", "")
    message.chat.line.transform[-1] = typed
    assert [(each.text, each.overheard) for each in table.relay(message)] == [(command, False)]


def test_a_line_to_the_gm_is_not_overheard(table):
    message = said("Alice", "!trap 5C")
    message.chat.line.channel = 2
    message.chat.line.transform[-1] = "gm !trap 5C"
    assert [(each.text, each.overheard) for each in table.relay(message)] == [("trap 5C", False)]


def test_impersonation(table):
    lines = [
        said("Alice", "!hide", "Éowyn"),
        whispered("Alice", "Bot", "hide", "Borin"),
        said("Alice", "!hide", "Nobody"),
    ]
    assert [command.actor for command in table.relay(*lines)] == [EOWYN, BORIN, ""]


def test_channels_are_those_that_the_real_server_accepted(table):
    table.write(Say("a"), Say("b", Channel.GM), Say("c", Channel.WHISPER, "alice"))
    for ours, theirs in zip(table.take(), recorded.messages("write_chat")[:3], strict=True):
        ours.chat.line.html = theirs.chat.line.html
        assert ours == theirs


def test_a_whisper_to_nobody_goes_to_the_gm(table):
    table.write(Say("secret", Channel.WHISPER))
    assert table.take()[0].chat.line.channel == 2


def test_our_words_stay_words(table):
    table.write(Say("<a href='macro://x@lib:y/all'>&\nhttps://x [r:1] \x1e1\x1e\x02\u202e\ud800ゴ"))
    assert table.take()[0].chat.line.html == (
        "<div class='say'><span class='prefix'>Bot:</span> &lt;a href='macro&#58;//x@lib:y/all'&gt;&amp;<br>"
        "https&#58;//x &#91;r:1&#93; 1ゴ</div>"
    )

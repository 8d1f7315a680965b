import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwarden.adapters.contract import Link, Notice
from gridwarden.adapters.maptool.campaign.schema import Update, wire
from gridwarden.adapters.maptool.network import frames, login
from gridwarden.adapters.maptool.network.frames import pack, unpack
from gridwarden.adapters.maptool.network.login import LoginRefused
from gridwarden.adapters.maptool.network.port import Silent
from gridwarden.adapters.maptool.network.session import Lost, Session
from gridwarden.adapters.maptool.network.settings import Settings
from gridwarden.rules.model.events import TableSeen, TokensMoved
from gridwarden.rules.text.refusal import Refused
from tests.maptool import recorded
from tests.maptool.moves import said, update
from tests.maptool.recorded import CRYPT, OGRE, PASSWORD
from tests.maptool.table import VOCABULARY, Table, only

VECTORS = [v for name in ("", "cbc-2025-02/") for v in recorded.notes(f"{name}handshake_vectors")["vectors"]]


def session(name="Bot", password=PASSWORD, clock=lambda: 0.0):
    return Session(Settings(name=name, password=password, version="1.18.6"), VOCABULARY, lambda: None, clock)


def frame(message):
    return pack(message.SerializeToString())


@pytest.mark.parametrize("vector", VECTORS)
def test_the_answer_is_the_one_that_maptool_computes(vector):
    salt, iv, riddle, ours, expected = (
        bytes.fromhex(vector[key])
        for key in ("salt", "server_iv", "challenge", "client_iv", "expected_response")
    )
    challenge = wire.Challenge(salt=salt, iv=iv, riddles=[riddle, bytes(len(riddle))])
    assert login.solve(challenge, vector["player_name"], vector["password"], ours) == (0, expected)
    assert login.solve(challenge, vector["player_name"], "other", ours) is None


def test_the_greeting_waits_a_moment_and_is_the_recorded_one():
    time = 0.0
    ours = session(clock=lambda: time)
    list(ours.wake())
    assert ours.port.take_bytes() == b""
    time = 0.1
    list(ours.wake())
    assert unpack(ours.port.take_bytes()[4:]) == unpack(recorded.frames("join_gm", "client_to_server")[0][4:])
    time = 6
    with pytest.raises(Lost, match="no-answer"):
        list(ours.wake())


@pytest.mark.parametrize(
    ("recording", "name", "password", "cause"),
    [
        ("reject_duplicate_name", "BOT", PASSWORD, "name-in-use"),
        ("reject_wrong_password", "X", "nope", "wrong-password"),
        ("reject_wrong_password", "X", PASSWORD, "wrong-password"),
        ("reject_wrong_version", "Y", PASSWORD, "wrong-version"),
        ("join_player_java", "Alice", "player-pw", "player-password"),
        ("cbc-2025-02/join_player_java", "Alice", "player-pw", "player-password"),
    ],
)
def test_each_refusal_has_its_cause(recording, name, password, cause):
    with pytest.raises(LoginRefused) as refusal:
        list(session(name, password).receive(b"".join(recorded.frames(recording))))
    assert refusal.value.cause.key == f"maptool.{cause}"


def test_the_challenge_after_a_version_refusal_goes_unanswered():
    ours = session("Y")
    with pytest.raises(LoginRefused):
        list(ours.receive(b"".join(recorded.frames("reject_wrong_version"))))
    assert ours.port.take_bytes() == b""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "not-maptool"),
        (b"\0\0\0\3abc", "not-maptool"),
        (frame(wire.Handshake(challenge={"by_key": True})), "needs-key"),
        (frame(wire.Handshake(approval={})), "needs-key"),
        (frame(wire.Handshake(blocked={"value": "no"})), "denied"),
        (frame(wire.Handshake(code=2)), "refused"),
        (frame(wire.Handshake(welcome={"gm": False})), "player-password"),
    ],
)
def test_other_servers(data, cause):
    with pytest.raises(LoginRefused, match=cause):
        list(session().receive(data))


@pytest.mark.parametrize(("folder", "version"), [("cbc-2025-02", "1.17.0"), ("develop-2026-01", "1.19.0")])
def test_other_builds_show_the_same_table(folder, version):
    table, usual = Table(join=f"{folder}/join_gm", version=version), Table()
    assert table.tokens == usual.tokens
    assert {m.name: m.walls for m in table.seen.maps} == {m.name: m.walls for m in usual.seen.maps}
    warned = [notice.text.key for notice in only(Notice, table.joining)]
    assert ("maptool.unknown-version" in warned) == (version == "1.19.0")


def test_a_login_that_arrives_byte_by_byte():
    ours = session()
    for byte in b"".join(recorded.frames("join_gm")):
        list(ours.receive(bytes([byte])))
    assert list(ours.port.reports) == Table().joining


def test_what_is_relayed_before_the_campaign_counts_but_fires_nothing():
    *login_frames, campaign = recorded.frames("join_gm")
    early = [
        *recorded.messages("drag_square"),
        update(CRYPT, OGRE, Update.PROPERTY, "HP", "3"),
        said("Host", "!next"),
    ]
    ours = session()
    list(ours.receive(b"".join([*login_frames, *map(frame, early), campaign])))
    assert [type(report) for report in ours.port.reports] == [Link, TableSeen, Notice]
    tokens = {token.name: token for token in ours.port.reports[1].tokens}
    assert (tokens["Éowyn"].at, tokens["Ogre"].stats["hp"]) == ((5, 4), 3)


def test_heartbeats():
    table = Table()
    table.wait(61)
    assert table.take("heartbeat") == [wire.Message(heartbeat={"value": "Bot"})] * 3


def test_a_quiet_server_is_kept_and_a_silent_one_is_not():
    table = Table()
    for _ in range(60):
        assert table.wait(10) == []
        for request in table.take("get_zone"):
            assert table.answer(request.get_zone.zone) == []
    with pytest.raises(Silent):
        table.wait(121)


@pytest.mark.parametrize(
    "bad", [b"\0\0\0\0", b"\0\0\0\3abc", pack(b"\xff\xff\xff"), b"\0\0\0\x08" + pack(b"x" * 99)[4:12]]
)
def test_play_goes_on_after_a_malformed_frame(bad):
    table = Table()
    assert [notice.text.key for notice in table.feed(bad)] == ["maptool.unreadable"]
    assert only(TokensMoved, table.play("drag_square"))


def test_an_unknown_message_is_passed_over():
    assert Table().feed(pack(b"\xc2\x3e\x03abc")) == []


def test_limits_on_size(monkeypatch):
    with pytest.raises(LoginRefused, match="too-large"):
        Table().feed((frames.FRAME_LIMIT + 1).to_bytes(4, "big"))
    table = Table()
    monkeypatch.setattr(frames, "MESSAGE_LIMIT", frames.MEGABYTE)
    with pytest.raises(LoginRefused, match="too-large"):
        table.feed(pack(bytes(frames.MEGABYTE + 1)))


PLAYED = [
    message.SerializeToString()
    for path in sorted(recorded.FOLDER.glob("*.bin"))
    for message in recorded.messages(path.stem)
]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.tuples(st.sampled_from(PLAYED), st.integers(0, 10**4), st.integers(0, 255)), max_size=25))
def test_damaged_messages_in_any_order_end_nothing(damage):
    table = Table()
    for data, place, byte in damage:
        damaged = bytearray(data)
        damaged[place % len(data)] = byte
        table.feed(pack(bytes(damaged)))
    table.wait(60)
    assert only(TableSeen, table.feed(recorded.frames("join_gm")[-1])) == [table.seen]


@pytest.mark.parametrize("bad", [{"port": 0}, {"port": 70000}, {"name": " "}, {"version": ""}, {"host": ""}])
def test_bad_settings_name_their_key(bad):
    with pytest.raises(Refused, match=next(iter(bad))):
        Settings(**{"password": "secret", "version": "1.18.6"} | bad)


def test_settings_drop_stray_spaces_and_never_show_the_password():
    ours = Settings(password="secret", version=" 1.18.6 ")
    assert ours.version == "1.18.6"
    assert "secret" not in repr(ours)

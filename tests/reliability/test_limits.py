"""Past each limit comes a refusal, and not a daemon that eats the computer."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gridwarden.adapters.foundry import wire
from gridwarden.adapters.maptool.network import frames
from gridwarden.adapters.maptool.network.login import LoginRefused
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.files import load
from gridwarden.bridge.table import pace
from tests.harness import ROOT, Scene
from tests.maptool.table import Table
from tests.rules.cast import foe, hero

MEMORY, CPU_SECONDS = 2**30, 30
TOO_MUCH = {
    "damage Orc 1001d6": "at most 1000 dice",
    "damage Orc 1d1001": "1000",
    "damage Orc " + "+".join(["1000d1000"] * 50): "too many steps",
    "damage Orc " + "1+" * 300 + "1": "500",
    "damage Orc " + "(" * 200 + "1" + ")" * 200: "20",
    "damage Orc " + "*".join(["999999999"] * 40): "too large",
    "Mara: move 999999,0": "2000 cells",
    "fire 0,0..99999,99999": "10000",
    "trap 0,0 spread=999999": "50",
    "x" * 10**7: "4000",
}


def go_past_every_limit():
    with TemporaryDirectory() as folder:
        scene = Scene(Path(folder), tokens={"Mara": hero(), "Orc": foe(5, 5)})
        for line, cause in TOO_MUCH.items():
            said = scene.do(line, refused=True)
            assert cause in said, (line[:40], said)
        for name, content in (("deep", "a = " + "[" * 10**5), ("large", "#" * (4 * 2**20 + 1))):
            (path := Path(folder) / name).write_text(content)
            with pytest.raises(Problem):
                load(path)
    packer = frames.zstd.ZstdCompressor(1)
    bomb = b"".join(packer.compress(bytes(2**24)) for _ in range(128)) + packer.flush()
    for data in (len(bomb).to_bytes(4, "big") + bomb, (frames.FRAME_LIMIT + 1).to_bytes(4, "big")):
        with pytest.raises(LoginRefused) as caught:
            Table().feed(data)
        assert caught.value.cause.key == "maptool.too-large"
    for data in (b"\x91" * 10**6, b"\xdd\xff\xff\xff\xff", b"\xdd\x00\x0f\x00\x00" * 200_000):
        with pytest.raises(wire.MalformedError):
            wire.decode(data)


@pytest.mark.skipif(sys.platform != "linux", reason="it caps a process's memory")
def test_each_limit_refuses_under_a_cap_on_memory_and_time():
    program = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY}, {MEMORY}))
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
from tests.reliability.test_limits import go_past_every_limit
go_past_every_limit()
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def test_a_flood_of_commands_is_cut_off_for_its_sender_alone(tmp_path):
    scene, now = Scene(tmp_path, tokens={"Mara": hero()}), [0.0]
    scene.table.clock = lambda: now[0]
    answers = [scene.types("Alice", "questions") for _ in range(pace.BURST + 200)]
    assert all(answers[: pace.BURST])
    assert "more than 10 commands a second" in answers[pace.BURST]
    assert not any(answers[pace.BURST + 1 :])
    assert scene.types("Bob", "questions")
    assert all(scene.types("GM", "questions") for _ in range(pace.BURST + 1))
    now[0] += 1
    assert sum(bool(scene.types("Alice", "questions")) for _ in range(30)) == pace.PER_SECOND

"""A pack as a folder of the GM's own, and the console's Rules form over each kind of rule file."""

import shutil

import pytest

from gridwarden.bridge.config.configuration import load_config
from gridwarden.bridge.console.house_file import house_file
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from tests.harness import ROOT, Scene, daemon_with, until


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "tests" / "samples" / "2" / "house-rules" / "my-pack", tmp_path / "my-pack")


def fault_in(tmp_path):
    with pytest.raises(Problem) as raised:
        Scene(tmp_path, ruleset="my-pack", tokens={})
    return catalogue("en").render(raised.value.reason)


def test_a_fault_is_found_in_the_file_that_has_it(tmp_path, folder):
    (folder / "more.toml").write_text("\n[actions.x]\nsteps = 'walk()'")
    assert "more.toml, line 3:" in fault_in(tmp_path)
    (folder / "pack.toml").unlink()
    assert "pack.toml" in fault_in(tmp_path)


async def test_a_file_that_is_added_changed_or_deleted_takes_effect(tmp_path, folder):
    async with daemon_with(tmp_path, {"adapter": "builtin", "ruleset": "my-pack"}) as desk:
        for name in ("dance", "sing"):
            (folder / "more.toml").write_text(f"[actions.{name}]")
            await until(lambda name=name: name in desk.table.pack.actions)
        (folder / "more.toml").unlink()
        await until(lambda: "sing" not in desk.table.pack.actions)


@pytest.mark.parametrize(
    ("ruleset", "value"), [("my-pack", "3"), ("1.toml", "if(magical, 2, 1)"), ("2.toml", "3"), ("chaos", "3")]
)
async def test_the_rules_form_saves_into_each(tmp_path, folder, ruleset, value):
    for version in (1, 2):
        (tmp_path / f"{version}.toml").write_text(f'format = {version}\nextends = "chaos"\n')
    async with daemon_with(tmp_path, {"adapter": "builtin", "ruleset": ruleset}) as desk:
        config = tmp_path / "config.toml"

        def setting(value):
            return lambda document: house_file(document, "t").changed(
                [(("settings", "difficult_cost"), value)]
            )

        await desk.daemon.save("t", setting(value))
        assert load_config(config).tables["t"].ruleset.pack.settings["difficult_cost"].value.source == value
        if ruleset != "1.toml":
            with pytest.raises(Problem):
                await desk.daemon.save("t", setting("landed"))

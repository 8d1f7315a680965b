"""The short chat: one line for a ruling, with the long form behind it."""

import html

import pytest
from attrs import evolve

from gridwarden.adapters.maptool.campaign.chat import saying
from gridwarden.adapters.writes import Channel, Say
from gridwarden.bridge.config.configuration import ChatForm
from gridwarden.bridge.config.rulesets import DEMO, PACKS, shipped, shipped_ruleset
from gridwarden.bridge.config.scenario import load_scenario
from gridwarden.bridge.support.errors import Problem
from gridwarden.bridge.support.phrases import catalogue
from gridwarden.bridge.table.simulate import Simulation
from gridwarden.rules.text.catalogue import LANGUAGES, Reader
from gridwarden.rules.text.sentences import Who, text
from gridwarden.rules.text.shortening import shortened
from tests.understanding.cast import table

HIT = [15, 6, 5, 4, 1, 1, 1, 1]


def public_chat(ruleset, form):
    simulation = Simulation(load_scenario(PACKS / ruleset / DEMO))
    simulation.table.reconfigure(evolve(simulation.table.config, chat=form))
    assert not any(played.faults for played in simulation.play())
    return [say for say in simulation.board.chat if say.channel is Channel.PUBLIC]


def test_the_demo_fight_takes_half_the_words():
    short, long = (sum(len(say.text.split()) for say in public_chat("chaos", form)) for form in ChatForm)
    assert 2 * short <= long


@pytest.mark.parametrize("ruleset", shipped())
def test_the_detail_is_just_what_the_long_chat_tells_the_players(ruleset):
    short, long = (public_chat(ruleset, form) for form in ChatForm)
    assert [say.detail or say.text for say in short] == [say.text for say in long]
    assert not any(say.detail for say in long)


@pytest.mark.parametrize("ruleset", shipped())
def test_each_shipped_short_form_fits_its_sentence(ruleset):
    pack = shipped_ruleset(ruleset).pack
    assert [name for name in pack.short if f"short.texts:{name}" not in pack.phrases] == []


def test_a_hit_is_one_line_for_all_and_why_has_the_rest(tmp_path):
    scene = table(tmp_path, chat="short")
    scene.types("Mara", "attack Goblin 1", dice=HIT)
    assert scene.chat("GM") == ["Mara hits Goblin 1 (15): 3 damage."]
    assert "D20 15" in scene.types("Mara", "why") and "HP 20 → 17" in scene.types("GM", "why")


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", "Mara is now frightened 1. Mara takes 3 damage (HP 20 → 17), flat check failed."),
        (
            "de",
            "Mara ist jetzt verängstigt 1. Mara erleidet 3 Schaden (LP 20 → 17), einfacher Wurf misslungen.",
        ),
    ],
)
def test_damage_is_not_put_down_to_a_condition_that_changed_before_it(tmp_path, language, said):
    scene = table(tmp_path, "pf2e", chat="short", language=language, order=["Mara", "Wolf"])
    scene.do("condition Mara frightened value=2")
    scene.do("condition Mara persistent-damage damage=1d6 type=fire")
    assert scene.types("GM", "next", dice=[3, 4]).startswith(said)


MARA = Who("mara", "Mara")
HURT = text("health.hurt", who=MARA, amount=3, change="")
AWAKE = text("condition.ended", who=MARA, condition="unconscious")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "parts",
    [
        (text("condition.back", who=MARA, condition="protected"), AWAKE),
        (text("texts:charge-goes-on", actor=MARA), AWAKE),
        (text("fight.turn", who=MARA, round=1), AWAKE),
        (text("fight.turn", who=MARA, round=1), HURT),
        (text("ongoing.one-ends", who=MARA, type=""), HURT),
        (AWAKE, HURT),
    ],
)
def test_facts_that_only_follow_each_other_stay_apart(language, parts):
    words = catalogue(language, shipped_ruleset("chaos").pack.phrases)
    apart = [shortened(words, [each], Reader.PLAYER) for each in parts]
    assert shortened(words, parts, Reader.PLAYER) == " ".join(apart)


def test_a_reworded_sentence_loses_its_shipped_short_form(tmp_path):
    rules = 'extends = "chaos"\n[texts]\nhits = "{actor} wallops {target} with {hit}."\n'
    said = table(tmp_path, chat="short", house_rules=rules).types("Mara", "attack Goblin 1", dice=HIT)
    assert said == "Mara wallops Goblin 1 with 15: 3 damage."


def test_a_short_form_with_a_placeholder_of_its_own_is_refused(tmp_path):
    with pytest.raises(Problem):
        table(tmp_path, house_rules='extends = "chaos"\n[short]\nhits = { en = "{target.hp} left." }\n')


def test_a_name_stays_text_in_maptools_tooltip():
    sent = saying(Say("Hit.", detail="<img src='x'> [r: 1]"), "Gridwarden").chat.line.html
    tooltip = sent.split("title='")[1].split("'")[0]
    assert "<img" not in html.unescape(tooltip) and "[" not in sent
    assert "<img src='x'> [r: 1]" in html.unescape(html.unescape(tooltip))

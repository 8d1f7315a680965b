"""A rule set's buttons and states, as the add-on reads them. All that is shown is HTML already."""

import re
import tomllib
from colorsys import hsv_to_rgb
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from gridwarden.adapters.maptool.macro.names import pattern_for
from gridwarden.rules.schema.pack import MOVE, Pack, Parameter, Takes, about, label
from gridwarden.rules.text.catalogue import Catalogue

_LOOKS = (
    "dot {} nw",
    "dot {} ne",
    "dot {} sw",
    "dot {} se",
    "circle {}",
    "diamond {}",
    "triangle {}",
    "yield {}",
)
_ASKED_IF_OPTIONAL = (Takes.TOKEN, Takes.CELL, Takes.CARD)
_ONLY_FOR = {"is_player": "players", "not is_player": "others"}
"""The needs of an action that the panel can check by itself, so as to offer no button that must fail."""
_GOLDEN = 0.381966


@cache
def sentences(language: str) -> dict[str, str]:
    """What the add-on says by itself, with no daemon to ask."""
    texts = tomllib.loads(Path(__file__).with_name("texts.toml").read_text("utf-8"))
    return {key: escape(versions[language]) for key, versions in texts["maptool-addon"].items()}


def menu_of(pack: Pack, language: str) -> dict[str, Any]:
    words = Catalogue(pack.phrases, language)

    def name(section: str, key: str) -> str:
        shown = words.render(label(section, key))
        return shown[:1].upper() + shown[1:]

    def step(parameter: Parameter) -> dict[str, Any]:
        choices: list[tuple[str, str]] = []
        if parameter.takes is Takes.ROLL:
            choices = [(name("rolls", key), key) for key in pack.rolls]
        elif parameter.takes is Takes.CARD:
            kinds = parameter.card_kinds
            choices = [
                (name("cards", k), k) for k, card in pack.cards.items() if not kinds or card.kind in kinds
            ]
        return {
            "ask": sentences(language).get(f"ask-{parameter.takes}", sentences(language)["ask-text"]),
            "tokens": int(parameter.takes is Takes.TOKEN),
            "choices": [{"label": _html(shown), "word": f'"{key}"'} for shown, key in sorted(choices)],
            "typed": int(parameter.takes not in (Takes.TOKEN, Takes.ROLL)),
            "optional": int(parameter.optional),
        }

    actions = [
        {
            "word": f'"{key}"' if " " in key else key,
            "label": _html(name("actions", key).replace("-", " ")),
            "about": _html(words.render(about("actions", key))) if action.about else "",
            "only": next((_ONLY_FOR[n.test.source] for n in action.needs if n.test.source in _ONLY_FOR), ""),
            "steps": [step(each) for each in action.takes.values() if _is_asked(each)],
        }
        for key, action in pack.actions.items()
        if not action.reaction and key != MOVE
    ]
    shown = [key for key, rule in pack.conditions.items() if rule.shown]
    states = [
        {
            "pattern": pattern_for(pack.names("conditions", key)),
            "made": _state(name("conditions", key), index),
        }
        for index, key in enumerate(shown)
    ]
    return {"actions": sorted(actions, key=lambda each: str(each["label"])), "states": states}


def _is_asked(parameter: Parameter) -> bool:
    return parameter.takes is not Takes.FLAG and (
        not parameter.optional or parameter.takes in _ASKED_IF_OPTIONAL
    )


def _html(words: str) -> str:
    """These words in an HTML element, so that a macro never takes them for a number or JSON."""
    return f"<span>{escape(words)}</span>"


def _state(name: str, index: int) -> str:
    """The arguments of MapTool's /tsa, which takes no space in a name. Each looks different."""
    colour = "#" + "".join(f"{round(part * 255):02x}" for part in hsv_to_rgb(index * _GOLDEN % 1, 0.85, 0.95))
    return re.sub(r"\s+", "-", name) + " " + _LOOKS[index % len(_LOOKS)].format(colour)

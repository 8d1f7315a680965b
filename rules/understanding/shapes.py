"""What each command takes, so that its arguments can be found wherever they stand in a line."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto

from attrs import evolve, frozen

from gridwarden.rules.commands.dispatch import RESERVED
from gridwarden.rules.commands.registry import BUILTINS
from gridwarden.rules.schema.hazard_options import FLAGS
from gridwarden.rules.schema.pack import Action, Pack, Takes
from gridwarden.rules.understanding.phrases import BYSTANDER


class Fill(Enum):
    """The sort of thing that fills a slot."""

    ACTOR = auto()
    TOKEN = auto()
    TOKENS = auto()
    CELL = auto()
    PATH = auto()
    AREA = auto()
    NUMBER = auto()
    AMOUNT = auto()
    DICE = auto()
    ENTRY = auto()
    CARD = auto()
    WORD = auto()
    FLAG = auto()
    TWEAK = auto()
    STAT = auto()
    TIME = auto()
    DAMAGE_TYPE = auto()
    ANSWER = auto()
    TEXT = auto()


@frozen
class Slot:
    key: str
    fill: Fill
    required: bool = False
    option: bool = False
    """It is written as `key=value`."""
    labelled: bool = False
    """Its value counts only beside the word for its key."""
    many: bool = False
    follows_verb: bool = False
    under_token: bool = False
    """A creature may be named for its cell."""
    among: tuple[str, ...] = ()
    """The sections of an entry, the kinds of a card, or the words to choose from."""


@frozen
class Shape:
    """An action, a hazard or a command that every rule set has."""

    section: str
    name: str
    slots: tuple[Slot, ...]
    gm_only: bool = False
    secret: bool = False

    @property
    def is_action(self) -> bool:
        return self.section == "actions"

    @property
    def only_tells(self) -> bool:
        """It changes nothing, so it may be put as a question."""
        return self.section == "words" and self.name in ("help", "why", "log", "questions", "areas")

    @property
    def ends_turn(self) -> bool:
        return self.section == "words" and self.name in ("next", "delay")

    def slot(self, key: str) -> Slot | None:
        return next((each for each in self.slots if each.key == key), None)


def _labelled(*keys: str, fill: Fill = Fill.NUMBER) -> tuple[Slot, ...]:
    return tuple(Slot(key, fill, option=True, labelled=True) for key in keys)


ACTOR = Slot("actor ", Fill.ACTOR)
"""Its key ends in a space, so that no action's argument can have it."""
_BYSTANDER = Slot(BYSTANDER, Fill.TOKEN)
_TOKEN = Slot("token", Fill.TOKEN, required=True)
_TOKENS = Slot("tokens", Fill.TOKENS, required=True, many=True)
_CELL = Slot("cell", Fill.CELL, required=True)
_AMOUNT = Slot("amount", Fill.AMOUNT, required=True)
_NUMBER = Slot("number", Fill.NUMBER)
_TWEAKS = Slot("tweaks ", Fill.TWEAK, many=True)
_CONDITION = Slot("condition", Fill.ENTRY, required=True, among=("conditions",))
_SAVE = (Slot("save", Fill.ENTRY, option=True, labelled=True, among=("rolls",)), *_labelled("cl"))
_TYPE = Slot("type", Fill.DAMAGE_TYPE, option=True)
_LASTING = _labelled("rounds", "minutes", "hours")
_AREAS = (
    Slot("cells", Fill.AREA, many=True),
    Slot("hazard", Fill.ENTRY, among=("hazards",)),
    Slot("all", Fill.WORD, among=("all",)),
)
_HAZARD = (
    Slot("cells", Fill.AREA, required=True, many=True),
    Slot("damage", Fill.DICE, option=True),
    evolve(_CONDITION, required=False, option=True),
    *_SAVE,
    _TYPE,
    *_LASTING,
    *_labelled("uses", "height", "spot", "disarm"),
    *(Slot(key, Fill.FLAG, option=True) for key in FLAGS),
)
_BUILTIN: Mapping[str, tuple[Slot, ...]] = {
    **dict.fromkeys(("questions", "yes", "no", "pause", "resume", "log", "previous", "end", "areas"), ()),
    "modify": (_TOKEN, evolve(_TWEAKS, required=True)),
    "teleport": (ACTOR, _CELL),
    "put": (_TOKEN, _CELL),
    "own-dice": (Slot("state", Fill.WORD, among=("off",)),),
    "answer": (Slot("answer", Fill.ANSWER, required=True),),
    "roll": (Slot("faces", Fill.NUMBER, required=True, many=True),),
    "undo": (_NUMBER,),
    "why": (_NUMBER,),
    "amend": (_NUMBER, evolve(_TWEAKS, required=True)),
    "rule": (
        Slot("rule", Fill.ENTRY, required=True, among=("rules", "hazards", "actions", "modifiers")),
        Slot("mode", Fill.WORD, required=True, among=("off", "ask", "auto", "default")),
    ),
    "condition": (_TOKENS, _CONDITION, *_LASTING, *_labelled("value")),
    "clear": (_TOKENS, _CONDITION),
    "time": (Slot("time", Fill.TIME, required=True, many=True),),
    "set": (_TOKEN, Slot("stats", Fill.STAT, required=True, many=True)),
    "damage": (_TOKENS, _AMOUNT, _TYPE, *_SAVE),
    "heal": (_TOKENS, _AMOUNT),
    "side": (_TOKEN, Slot("side", Fill.WORD, required=True, among=("party", "foes", "neutral"))),
    "help": (Slot("topic", Fill.ENTRY, among=("actions", "conditions")),),
    "begin": (evolve(_TOKENS, required=False, follows_verb=True),),
    "order": (_TOKENS,),
    "next": (ACTOR,),
    "delay": (ACTOR, evolve(_TOKEN, required=False)),
    "join": (_TOKENS, *_labelled("initiative")),
    "withdraw": (_TOKEN,),
    "remove": _AREAS,
    "arm": _AREAS,
}
_FILLS: Mapping[str, Fill] = {
    Takes.TOKENS: Fill.TOKENS,
    Takes.TOKEN: Fill.TOKEN,
    Takes.CELL: Fill.CELL,
    Takes.PATH: Fill.PATH,
    Takes.FLAG: Fill.FLAG,
    Takes.NUMBER: Fill.NUMBER,
    Takes.DICE: Fill.DICE,
    Takes.ROLL: Fill.ENTRY,
    Takes.CARD: Fill.CARD,
    Takes.TEXT: Fill.TEXT,
}


def shapes_of(pack: Pack) -> Iterator[Shape]:
    """Every command that can be said in other words than its exact form."""
    for name, action in pack.actions.items():
        if not action.reaction:
            yield Shape("actions", name, _slots(action), secret=action.secret)
    for name in pack.hazards:
        yield Shape("hazards", name, _HAZARD, gm_only=True, secret=True)
    for name, slots in _BUILTIN.items():
        taken = name not in RESERVED and (pack.find("actions", name) or pack.find("hazards", name))
        if name in pack.words and not taken:
            yield Shape("words", name, slots, BUILTINS[name].gm_only, secret=slots is _AREAS)


def _slots(action: Action) -> tuple[Slot, ...]:
    slots: list[Slot] = []
    takes_token = any(each.takes is Takes.TOKEN for each in action.takes.values())
    aims_at_ground = not (takes_token or action.typed_as)
    for key, each in action.takes.items():
        fill, is_path = _FILLS[each.takes], each.takes is Takes.PATH
        # Of two numbers, only the first can do without its name.
        labelled = fill is Fill.NUMBER and any(earlier.fill is fill for earlier in slots)
        labelled |= each.takes is Takes.ROLL and each.optional and bool(slots)
        among = ("rolls",) if each.takes is Takes.ROLL else each.card_kinds
        slots.append(
            Slot(
                key,
                fill,
                not each.optional,
                not is_path,
                labelled,
                is_path or fill is Fill.TOKENS,
                under_token=aims_at_ground,
                among=among,
            )
        )
    return (ACTOR, *slots, _TWEAKS, *(() if takes_token else (_BYSTANDER,)))

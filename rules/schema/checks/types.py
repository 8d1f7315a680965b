"""Values of the wrong kind: a number where a creature belongs, a text in a sum."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from gridwarden.rules.schema.checks.calls import EntryKey, named_by
from gridwarden.rules.schema.dice_notation import NAMED
from gridwarden.rules.schema.kinds import ANY, NUMERIC, Kind, described, item_of, list_of
from gridwarden.rules.schema.layers import Origins
from gridwarden.rules.schema.linking import DO, blamed, blaming, unknown
from gridwarden.rules.schema.pack import Pack, StatKind
from gridwarden.rules.schema.parsing import check_dice, parse_amount
from gridwarden.rules.schema.signatures import signature_of
from gridwarden.rules.schema.sites import ENGINE_FACTS, Code, Site, action_context, own_context
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Choice,
    Const,
    DiceRule,
    DiceTerm,
    Fact,
    For,
    Formula,
    Is,
    Let,
    ListOf,
    Message,
    Name,
    Node,
    Step,
    Trait,
    Tree,
    Unary,
    Variable,
    within,
)
from gridwarden.rules.schema.values import ROLL_TRAITS
from gridwarden.rules.text.reading import BadValue, KeyPath
from gridwarden.rules.text.refusal import Refused, refuse
from gridwarden.rules.text.sentences import text

MAX_DEPTH = 20
"""How many settings and variables deep a kind is followed."""

_NUMBER_KEYS = {
    "actions": ("cost", "check"),
    "budgets": ("per_turn",),
    "conditions": ("rounds",),
    "hazards": ("cl", "attack", "damage", "rounds", "spot", "disarm"),
    "degrees": ("from", "taken", "dealt"),
    "harm": ("takes", "absorbs"),
    "modifiers": ("add", "shift"),
    "rolls": ("sum", "pool", "passive", "sides", *NAMED),
    "tables": ("roll",),
}
_NUMBER_ENTRIES = {
    "initiative": ("ties", "first", "place", "draws"),
    "pools": ("sides", "least", *NAMED),
    "settings": (
        *("diagonal_cost", "difficult_cost", "hit_from", "spotting", "spotting_range"),
        *("flanking_reach", "harm_taken", "least_hp"),
    ),
}
"""Where the engine itself reads a number."""
_OF_STAT = {
    StatKind.NUMBER: Kind.NUMBER,
    StatKind.FLAG: Kind.NUMBER,
    StatKind.WORD: Kind.TEXT,
    StatKind.WEAPON: Kind.ITEM,
}
_TAKES_ANYTHING = ("and", "or", "==", "!=")
_FROM_A_LIST = ("first", "last")


class TypeChecker:
    """A value is at fault only if none of the kinds that it may have would do."""

    def __init__(self, pack: Pack, origins: Origins, sites: Sequence[tuple[Site, Code]]) -> None:
        self._pack, self._origins = pack, origins
        self._sites = [(site, code, list(within(code))) for site, code in sites]
        self._settings = {site.key: site for site, _ in sites if site.section == "settings"}
        self._procedures = {site.key: site for site, _ in sites if site.section == "procedures"}
        self._assignments: dict[str, list[tuple[Site, Let | For]]] = defaultdict(list)
        self._facts: dict[str, Kind] = defaultdict(lambda: Kind(0), ENGINE_FACTS)
        for action in pack.actions.values():
            for name, kind in action_context(action).facts.items():
                self._facts[name] |= kind
        for site, _, trees in self._sites:
            for tree in trees:
                if isinstance(tree, Let | For):
                    self._assignments[tree.name].append((site, tree))
                elif isinstance(tree, Call) and tree.name == "offer":
                    for name in tree.named:
                        self._facts[name] |= NUMERIC
        self._item_traits = {
            trait for item in (*pack.weapons.values(), *pack.cards.values()) for trait in item.traits
        }
        self._known: dict[object, Kind] = {}
        self._depth = 0

    def check(self) -> None:
        """Raises `BadValue` for the first fault."""
        for site, code, trees in self._sites:
            if isinstance(code, Formula) and _is_number(site.path):
                with blaming(site.path):
                    self._expect(site, code.tree, NUMERIC)
            for tree in trees:
                try:
                    for node, kind in self._demands(site, tree):
                        self._expect(site, node, kind)
                except Refused as refusal:
                    line = tree.line if isinstance(tree, Step) else ""
                    raise blamed(refusal, site.path, line) from None

    def _demands(self, site: Site, tree: Tree) -> Iterator[tuple[Node, Kind]]:
        """What each part of this one tree must be."""
        match tree:
            case Binary(sign, left, right) if sign not in _TAKES_ANYTHING:
                yield from ((left, NUMERIC), (right, NUMERIC))
            case Unary("-", operand):
                yield operand, NUMERIC
            case DiceTerm(Const(int(count)), Const(int(sides))):
                check_dice(count, sides)
            case DiceTerm(count, sides):
                yield from ((count, NUMERIC), (sides, NUMERIC))
            case DiceRule(number=value):
                yield value, NUMERIC
            case Is(creature):
                yield creature, Kind.CREATURE
            case Trait(owner, name):
                yield owner, self._owners_of(name)
            case Let(_, value) if site.layer.is_strict and not self._kind(site, value):
                raise refuse("formula.no-result")
            case Call(function=function) if function:
                for slot, node in signature_of(function).arguments(tree):
                    yield node, slot.kind
                    if (
                        slot.kind == NUMERIC | Kind.TEXT
                        and isinstance(node, Const)
                        and type(node.value) is str
                    ):
                        parse_amount(node.value)
                yield from self._handed(site, tree)
                yield from self._written(tree)

    def _written(self, call: Call) -> Iterator[tuple[Node, Kind]]:
        """What `set` puts on a sheet must suit the stat, and `change` needs a stat that is a number."""
        assert call.function is not None
        passed = {slot.name: node for slot, node in signature_of(call.function).arguments(call)}
        for key in named_by(call, "stats"):
            if call.name == "change":
                yield Name(key), NUMERIC
            elif call.name == "set" and self._pack.stats[key].kind is StatKind.NUMBER:
                yield passed["to"], NUMERIC | Kind.TEXT

    def _handed(self, site: Site, call: Call) -> Iterator[tuple[Node, Kind]]:
        """The arguments that the named procedure, roll or reaction declares."""
        assert call.function is not None
        pack, extra, strict = self._pack, signature_of(call.function).extra(call), site.layer.is_strict
        for key in named_by(call, "procedures"):
            for name, parameter in pack.procedures[key].takes.items():
                if name in extra:
                    yield extra[name], parameter.kind
                elif strict and not parameter.optional:
                    raise refuse("formula.argument-missing", procedure=key, name=name)
        declared = [pack.rolls[key].facts for key in named_by(call, "rolls")]
        for key in named_by(call, "actions") if strict else ():
            declared.append((*pack.actions[key].facts, *pack.actions[key].takes))
        for names in declared:
            for name in (name for name in extra if name not in names):
                raise unknown(name, names)

    def _expect(self, site: Site, node: Node, wanted: Kind) -> None:
        found = self._kind(site, node)
        if wanted == ANY or found & wanted:
            return
        reason = text("formula.wrong-kind", wanted=described(wanted), found=described(found))
        if path := self._changed_later(site, node):
            raise BadValue(path, reason)
        raise refuse("formula.wrong-kind", **reason.args) if found else refuse("formula.no-result")

    def _changed_later(self, site: Site, node: Node) -> KeyPath | None:
        """The setting or stat in here that a later file has changed, and that is therefore to blame."""
        for name in (each.name for each in within(node) if isinstance(each, Name | Trait)):
            for path in (("settings", name, "value"), ("stats", name, "kind")):
                if self._origins.writer(path).number > site.layer.number:
                    return path
        return None

    def _owners_of(self, trait: str) -> Kind:
        pack = self._pack
        owners = {
            Kind.CREATURE: trait in pack.stats or trait in pack.settings,
            Kind.ROLLED: trait in ROLL_TRAITS,
            Kind.ITEM: trait in self._item_traits,
        }
        return _joined(kind for kind, has in owners.items() if has) or Kind.ITEM

    def _kind(self, site: Site, node: Node) -> Kind:
        match node:
            case Const(str()) | Message():
                return Kind.TEXT
            case Const() | DiceTerm() | Unary() | Is():
                return Kind.NUMBER
            case Binary("and" | "or", one, other) | Choice(_, one, other):
                return self._kind(site, one) | self._kind(site, other)
            case Binary():
                return Kind.NUMBER
            case ListOf(items):
                return list_of(_joined(self._kind(site, item) for item in items))
            case Name("actor" | "target"):
                return Kind.CREATURE
            case Name(name):
                return self._on_sheet(name)
            case Trait(_, name) if self._owners_of(name) == Kind.CREATURE:
                return self._on_sheet(name)
            case Variable(name):
                return self._variable(site, name)
            case Fact(name):
                context = own_context(self._pack, site)
                return (context.facts.get(name) if context else None) or self._facts[name] or ANY
            case Call(function=function) if function:
                return (
                    self._result(site, node)
                    if node.name in (DO, *_FROM_A_LIST)
                    else signature_of(function).result
                )
        return ANY

    def _result(self, site: Site, call: Call) -> Kind:
        """Of a call whose result depends on its arguments."""
        if call.name != DO:
            return item_of(self._kind(site, (*call.args, *call.named.values())[0]))
        for key in named_by(call, "procedures"):
            gives = self._pack.procedures[key].gives
            return self._variable(self._procedures[key], gives) if gives else Kind(0)
        return ANY

    def _on_sheet(self, name: str) -> Kind:
        if name in self._pack.stats:
            return _OF_STAT[self._pack.stats[name].kind]
        if self._pack.settings[name].value.tree == Const(False):
            return ANY  # it may stand for "none", and be read only after a test
        return self._once(
            name, lambda: self._kind(self._settings[name], self._pack.settings[name].value.tree)
        )

    def _variable(self, site: Site, name: str) -> Kind:
        """In format 1, any rule of the pack may have given it its value."""
        entry: EntryKey | None = site.entry if site.layer.is_strict else None

        def kinds() -> Iterator[Kind]:
            for where, step in self._assignments[name]:
                if entry in (None, where.entry):
                    is_loop = isinstance(step, For)
                    kind = self._kind(where, step.items if isinstance(step, For) else step.value)
                    yield item_of(kind) if is_loop else kind
            for key, procedure in self._pack.procedures.items():
                if name in procedure.takes and entry in (None, ("procedures", key)):
                    yield procedure.takes[name].kind
            context = own_context(self._pack, site)
            yield self._facts[name] if entry is None or (context and name in context.facts) else Kind(0)

        return self._once((entry, name), lambda: _joined(kinds()) or ANY)

    def _once(self, key: object, work_out: Callable[[], Kind]) -> Kind:
        """While it is being worked out it may be anything, so that what refers to itself comes to an end."""
        if key not in self._known:
            if self._depth >= MAX_DEPTH:
                return ANY
            self._known[key], self._depth = ANY, self._depth + 1
            self._known[key] = work_out()
            self._depth -= 1
        return self._known[key]


def _joined(kinds: Iterable[Kind]) -> Kind:
    return reduce(or_, kinds, Kind(0))


def _is_number(path: KeyPath) -> bool:
    section = str(path[0])
    if section in _NUMBER_ENTRIES:
        return path[1] in _NUMBER_ENTRIES[section]
    return path[2:3] != () and path[2] in _NUMBER_KEYS.get(section, ())

"""Rolls that explain themselves: each term of the formula, each modifier and each die."""

from collections.abc import Iterator
from math import inf
from operator import attrgetter

from attrs import evolve, frozen

from gridwarden.rules.model.audience import private
from gridwarden.rules.model.effects import TweaksChanged
from gridwarden.rules.model.policy import Mode
from gridwarden.rules.model.state import Die, Tweak
from gridwarden.rules.runtime.dice import dice_name, throw
from gridwarden.rules.runtime.evaluation import evaluate, number_of, setting, value_of
from gridwarden.rules.runtime.gaps import Unreadable, or_else
from gridwarden.rules.runtime.tasks import NO, YES, Scope, decide
from gridwarden.rules.schema.pack import EVERY_ROLL, Edge, Modifier, label
from gridwarden.rules.schema.syntax import Binary, Choice, DiceTerm, Formula, Name, Node, Trait, Unary
from gridwarden.rules.schema.values import Rolled, number, whole
from gridwarden.rules.text.sentences import Joined, Part, text

SIGNS = {1: "+", -1: "−"}
_FACE, _TYPED = attrgetter("face"), attrgetter("typed")


@frozen
class _Term:
    value: int | float
    shown: Part
    """Without its sign."""
    sign: int = 1
    dice: Part = ""
    """The name of its dice, if it has any."""


@frozen
class _Sum:
    total: int | float
    natural: int
    terms: list[_Term]
    edge: Part
    """Says which edge applied, and what was dropped for it."""


def _term(value: int | float, name: Part | None) -> _Term:
    shown = text("term", name=name, value=abs(value)) if name else abs(value)
    return _Term(value, shown, -1 if value < 0 else 1)


def roll(scope: Scope, name: str) -> Rolled:
    draft, rule = scope.draft, scope.draft.pack.rolls[name]
    draft.cite(rule.rule)
    title = label("rolls", name)
    extra, edges, doomed = modifiers_of(scope, name)
    total: int | float
    full: Part
    short: Part
    with draft.effort:
        if doomed:
            total, natural = 0, 0
            full = short = text("roll.fails", reason=doomed)
        elif rule.pool:
            total, natural, full, short = _pool(scope, rule.pool, extra, edges, title)
        else:
            summed = _sum(scope, rule.sum, extra, edges, title)
            total, natural = summed.total, summed.natural
            full = text("roll.sum", total=total, terms=_spelled(summed.terms), edge=summed.edge)
            short = total
            faceless = [evolve(term, shown=term.dice or term.shown) for term in summed.terms]
            _note_recipe(scope, _spelled(faceless), edges)
    told = full if short is full else private(draft.game, draft.token(scope.actor), full, short)
    rolled = Rolled(total, natural, scope.actor, name, title, told)
    scope.untold.append(rolled)
    return rolled


def _note_recipe(scope: Scope, terms: Part, edges: dict[Edge, Part]) -> None:
    edge = _edge(edges)
    because = [Joined((label("words", edge), edges[edge]), ": ")] if edge else []
    scope.draft.outcomes.recipes.append((terms, *because))


def amount(scope: Scope, formula: Formula, purpose: Part | None = None) -> tuple[int | float, Part]:
    """Dice that take no modifiers, such as a trap's, and how they fell. A plain number explains itself."""
    start = len(scope.draft.tray.thrown)
    summed = _sum(scope, formula, [], {}, purpose)
    return summed.total, _spelled(summed.terms) if len(scope.draft.tray.thrown) > start else ""


def equation(total: int | float, terms: Part) -> Part:
    """An `amount` where its total is not said anyway."""
    return text("roll.sum", total=total, terms=terms, edge="") if terms else total


def strength(scope: Scope, name: str) -> int | float:
    """Its dice or its bonus, to tell the best of several rolls without rolling."""
    rule = scope.draft.pack.rolls[name]
    formula = rule.pool or rule.sum
    addends = _addends(scope, formula.tree) if formula else ()
    return sum(
        sign * number(evaluate(scope, node)) for sign, node in addends if not isinstance(node, DiceTerm)
    )


def choose(scope: Scope, names: tuple[str, ...]) -> str:
    """The actor's choice among rolls; by default its best."""
    if len(names) == 1:
        return names[0]

    def rank(name: str) -> float:
        try:
            return strength(scope, name)
        except Unreadable:
            return inf  # it may be the best, and rolling it names the stat

    best = max(names, key=rank)
    wording = text("roll.choose", who=scope.draft.who(scope.actor))
    return decide(scope, f"roll {scope.actor} {' '.join(names)}", wording, names, best, scope.actor)


def tell(scope: Scope) -> None:
    """No roll goes unexplained, whether or not the pack has a sentence for it."""
    for rolled in scope.untold:
        who = scope.draft.who(rolled.roller)
        scope.draft.say(text("roll.told", who=who, name=rolled.name, result=rolled.explained))
    scope.untold.clear()


def _addends(scope: Scope, node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    """The terms of a sum. A setting with no name of its own shows the terms within it."""
    settings = scope.draft.pack.settings
    match node:
        case Binary("+" | "-", left, right):
            yield from _addends(scope, left, sign)
            yield from _addends(scope, right, sign if node.operator == "+" else -sign)
        case Unary("-", operand):
            yield from _addends(scope, operand, -sign)
        case Choice(test, yes, no):
            yield from _addends(scope, yes if evaluate(scope, test) else no, sign)
        case Name(name) if name in settings and not settings[name].en:
            if settings[name].assumed:
                scope.draft.reasons.assumptions[name] = settings[name].value.source
            with scope.draft.effort:
                inner = list(_addends(scope, settings[name].value.tree, sign))
            yield from inner
        case _:
            yield sign, node


def _title(scope: Scope, node: Node) -> Part | None:
    """A term is called after the first stat, named setting or weapon in it."""
    pack = scope.draft.pack
    match node:
        case Name(name) | Trait(_, name) if name in pack.stats:
            return label("stats", name)
        case Name(name) | Trait(_, name) if name in pack.settings and pack.settings[name].en:
            return label("settings", name)
        case Trait(inner, _) | Unary(_, inner):
            return _title(scope, inner)
        case Binary(_, left, right):
            return _title(scope, left) or _title(scope, right)
    return None


def _fixed(scope: Scope, sign: int, node: Node) -> _Term:
    return _term(sign * number(evaluate(scope, node)), _title(scope, node))


def _spelled(terms: list[_Term]) -> Part:
    parts: list[Part] = []
    for term in terms:
        parts += [SIGNS[term.sign], term.shown] if parts or term.sign < 0 else [term.shown]
    return Joined(tuple(parts), " ")


def _faces(dice: list[Die], by: str) -> Part:
    faces = Joined(tuple(map(_FACE, dice)), by)
    return text("dice.typed", faces=faces) if any(map(_TYPED, dice)) else faces


def _edge(edges: dict[Edge, Part]) -> Edge | None:
    """Advantage and disadvantage cancel."""
    return next(iter(edges)) if len(edges) == 1 else None


def _edge_note(edges: dict[Edge, Part], dropped: Part) -> Part:
    if edge := _edge(edges):
        return text("roll.edge", edge=label("words", edge), reason=edges[edge], dropped=dropped)
    return text("roll.edges-cancel") if edges else ""


def _sum(
    scope: Scope, formula: Formula | None, extra: list[_Term], edges: dict[Edge, Part], purpose: Part | None
) -> _Sum:
    thrown: list[tuple[int, DiceTerm]] = []
    fixed: list[_Term] = []
    for sign, node in list(_addends(scope, formula.tree)) if formula else ():
        if isinstance(node, DiceTerm):
            thrown.append((sign, node))
        else:
            fixed.append(_fixed(scope, sign, node))
    casts = [_cast(scope, thrown, purpose)]
    if edges and (edge := _edge(edges)):
        casts.append(_cast(scope, thrown, purpose))
        casts.sort(key=lambda each: each[0], reverse=edge is Edge.ADVANTAGE)
    rolled, natural, terms = casts[0]
    added: int | float = 0
    for term in fixed + extra:
        added += term.value
        terms += [term] if term.value else []
    return _Sum(rolled + added, natural, terms or [_term(0, None)], _edge_note(edges, casts[-1][0]))


def _cast(
    scope: Scope, thrown: list[tuple[int, DiceTerm]], purpose: Part | None
) -> tuple[int, int, list[_Term]]:
    """Their sum, the first face, and a term for each."""
    rolled, natural, terms = 0, 0, []
    for sign, node in thrown:
        count, sides = whole(evaluate(scope, node.count)), whole(evaluate(scope, node.sides))
        if dice := throw(scope, count, sides, purpose):
            value, natural = sign * sum(map(_FACE, dice)), natural or dice[0].face
            key = "roll.die" if count == 1 else "roll.dice"
            name = dice_name(count, sides)
            terms.append(_Term(value, text(key, dice=name, faces=_faces(dice, "+")), sign, name))
            rolled += value
    return rolled, natural, terms


def _pool(
    scope: Scope, formula: Formula, extra: list[_Term], edges: dict[Edge, Part], purpose: Part
) -> tuple[int, int, Part, Part]:
    pools = scope.draft.pack.pools
    terms = [_fixed(scope, sign, node) for sign, node in _addends(scope, formula.tree)] + extra
    wanted = whole(sum(term.value for term in terms))
    count = max(wanted, whole(number_of(scope, pools.least)))
    sides, success = whole(number_of(scope, pools.sides)), number_of(scope, pools.success)

    def successes(dice: list[Die]) -> int:
        return sum(die.face >= success for die in dice)

    casts = [throw(scope, count, sides, purpose) for _ in range(2 if _edge(edges) else 1)]
    casts.sort(key=successes, reverse=_edge(edges) is Edge.ADVANTAGE)
    dice, total = casts[0], successes(casts[0])
    why = _spelled([term for term in terms if term.value] or [_term(0, None)])
    why = why if count == wanted else text("roll.at-least", terms=why, count=count)
    _note_recipe(scope, Joined((dice_name(count, sides), why), ": "), edges)
    result = text("roll.successes", count=total)
    full = text(
        "roll.pool",
        result=result,
        dice=dice_name(count, sides),
        terms=why,
        faces=_faces(dice, " "),
        edge=_edge_note(edges, _faces(casts[-1], " ")),
    )
    return total, dice[0].face if dice else 0, full, result


def advice(scope: Scope, name: str) -> Part:
    """What would count for a roll that the table makes by itself. Empty if nothing would."""
    edges: dict[Edge, list[Part]] = {}
    parts: list[Part] = []
    for key, modifier, _ in applying(scope, name):
        scope.draft.cite(modifier.rule)
        if modifier.edge:
            edges.setdefault(modifier.edge, []).append(label("modifiers", key))
        if add := number_of(scope, modifier.add):
            signed = Joined((SIGNS[1 if add > 0 else -1], abs(add)), "")
            parts.append(text("roll.because", what=signed, reason=label("modifiers", key)))
    sides = [
        text("roll.because", what=label("words", e), reason=Joined(tuple(why))) for e, why in edges.items()
    ]
    if len(sides) > 1 and setting(scope, "edges") == "cancel":
        sides = [text("roll.both-cancel", both=Joined(tuple(sides)))]
    return Joined((*sides, *parts)) if sides or parts else ""


def _tags(scope: Scope, name: str) -> tuple[str, ...]:
    rule = scope.draft.pack.rolls[name]
    return (name, *rule.tags) if rule.plain else (name, *rule.tags, EVERY_ROLL, "")


def applying(scope: Scope, roll: str) -> Iterator[tuple[str, Modifier, Mode]]:
    tags = _tags(scope, roll)
    for name, modifier in scope.draft.pack.modifiers.items():
        if any(tag in modifier.rolls for tag in tags):
            # Only a mode set for the modifier itself counts: a whole table on `ask` would drown in these.
            mode = scope.draft.chosen_mode(name, modifier.rule) or Mode.AUTO
            if mode is not Mode.OFF and _is_due(scope, name, modifier):
                yield name, modifier, mode


def _is_due(scope: Scope, name: str, modifier: Modifier) -> bool:
    return bool(or_else(scope.draft, label("modifiers", name), lambda: value_of(scope, modifier.when), False))


def modifiers_of(scope: Scope, roll: str) -> tuple[list[_Term], dict[Edge, Part], Part]:
    """What is added, the reason for each edge, and why it fails outright, if it does."""
    draft = scope.draft
    found: list[tuple[int | float, Edge | None, Part]] = []
    for name, modifier, mode in applying(scope, roll):
        title = label("modifiers", name)
        wording = text("roll.applies", who=draft.who(scope.actor), modifier=title)
        if decide(evolve(scope, mode=mode), f"{name} {scope.actor}", wording, (YES, NO), YES) == YES:
            draft.cite(modifier.rule)
            if modifier.fails:
                return [], {}, title
            found.append((number_of(scope, modifier.add), modifier.edge, title))
    for tweak in _tweaks(scope, _tags(scope, roll)):
        reason = text("roll.gm-reason", reason=tweak.reason) if tweak.reason else text("roll.gm")
        found.append((tweak.add, tweak.edge, reason))
    terms = [_term(add, title) for add, _, title in found]
    edges = {edge: title for _, edge, title in reversed(found) if edge}
    if len(edges) > 1:
        lead = sum((edge is Edge.ADVANTAGE) - (edge is Edge.DISADVANTAGE) for _, edge, _ in found)
        wins = setting(scope, "edges")
        if wins == "majority" and lead:
            wins = Edge.ADVANTAGE if lead > 0 else Edge.DISADVANTAGE
        edges = {edge: why for edge, why in edges.items() if edge == wins} or edges
    return terms, edges, ""


def _tweaks(scope: Scope, tags: tuple[str, ...]) -> list[Tweak]:
    """The GM's modifiers that wait for this roll. Each is used once."""
    draft = scope.draft
    waiting = list(draft.game.tweaks.get(scope.actor, ()))
    taken: list[Tweak] = []
    own = scope.tweaks if scope.actor == scope.task.actor else []
    amending = draft.tray.tweaks if scope.actor in draft.tray.tweaked else []
    for source in (waiting, own, amending):
        fitting = [tweak for tweak in source if tweak.roll in tags and tweak.token in ("", scope.actor)]
        taken += fitting
        source[:] = [tweak for tweak in source if tweak not in fitting]
    draft.emit(TweaksChanged(scope.actor, draft.game.tweaks.get(scope.actor, ()), tuple(waiting)))
    draft.outcomes.tweaks += taken
    return taken

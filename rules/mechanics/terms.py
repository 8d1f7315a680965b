"""The terms of a roll, each with its name and its dice, and their sum."""

from collections.abc import Iterator

from attrs import evolve, frozen

from gridwarden.rules.runtime.casting import Cast
from gridwarden.rules.runtime.evaluation import cast_of, evaluate
from gridwarden.rules.runtime.tasks import Scope
from gridwarden.rules.runtime.tray import Twice
from gridwarden.rules.schema.pack import Edge, label
from gridwarden.rules.schema.syntax import Binary, Choice, DiceTerm, Formula, Name, Node, Trait, Unary, within
from gridwarden.rules.schema.values import number
from gridwarden.rules.text.sentences import Joined, Part, text

SIGNS = {1: "+", -1: "−"}


@frozen
class Term:
    value: int | float
    shown: Part
    """Without its sign."""
    sign: int = 1
    dice: Part = ""
    """The name of its dice, if it has any."""


@frozen
class Sum:
    total: int | float
    natural: int
    terms: list[Term]
    edge: Part
    """Says which edge applied, and what was dropped for it."""
    rolled: int | float
    """What the dice came to."""


def named_term(value: int | float, name: Part | None) -> Term:
    shown = text("term", name=name, value=abs(value)) if name else abs(value)
    return Term(value, shown, -1 if value < 0 else 1)


def addends(scope: Scope, node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    """The terms of a sum. A setting with no name of its own shows the terms within it."""
    settings = scope.draft.pack.settings
    match node:
        case Binary("+" | "-", left, right):
            yield from addends(scope, left, sign)
            yield from addends(scope, right, sign if node.operator == "+" else -sign)
        case Unary("-", operand):
            yield from addends(scope, operand, -sign)
        case Choice(test, yes, no):
            yield from addends(scope, yes if evaluate(scope, test) else no, sign)
        case Name(name) if name in settings and not settings[name].en:
            if settings[name].assumed:
                scope.draft.reasons.assumptions[name] = settings[name].value.source
            with scope.draft.effort:
                inner = list(addends(scope, settings[name].value.tree, sign))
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


def fixed_term(scope: Scope, sign: int, node: Node) -> Term:
    return named_term(sign * number(evaluate(scope, node)), _title(scope, node))


def spelled(terms: list[Term]) -> Part:
    parts: list[Part] = []
    for term in terms:
        parts += [SIGNS[term.sign], term.shown] if parts or term.sign < 0 else [term.shown]
    return Joined(tuple(parts), " ")


def edge_of(edges: dict[Edge, Part]) -> Edge | None:
    """Advantage and disadvantage cancel."""
    return next(iter(edges)) if len(edges) == 1 else None


def edge_note(edges: dict[Edge, Part], dropped: Part) -> Part:
    if edge := edge_of(edges):
        return text("roll.edge", edge=label("words", edge), reason=edges[edge], dropped=dropped)
    return text("roll.edges-cancel") if edges else ""


def has_dice(node: Node) -> bool:
    return any(isinstance(each, DiceTerm) for each in within(node))


def summed(
    scope: Scope,
    formula: Formula | None,
    extra: list[Term],
    edges: dict[Edge, Part],
    purpose: Part | None,
    *,
    low_is_good: bool = False,
) -> Sum:
    """Throws the dice of a sum, twice with an edge, and adds the rest."""
    parts = list(addends(scope, formula.tree)) if formula else []
    has_bare_dice = any(isinstance(node, DiceTerm) for _, node in parts)
    thrown: list[tuple[int, Node]] = []
    fixed: list[Term] = []
    for sign, node in parts:
        inner = (each for each in within(node) if isinstance(each, DiceTerm))
        # Plain dice within a term beside others are thrown first, as scenarios list their faces.
        if isinstance(node, DiceTerm) or any(each.rules or not has_bare_dice for each in inner):
            thrown.append((sign, node))
        else:
            fixed.append(fixed_term(scope, sign, node))
    edge = edge_of(edges)
    keeps_higher = (edge is Edge.ADVANTAGE) != low_is_good
    if edge and [(sign, type(node)) for sign, node in thrown] == [(1, DiceTerm)]:
        scope.draft.tray.forewarn(Twice(keeps_higher))
    throws = [_throw(scope, thrown, purpose) for _ in range(2 if edge else 1)]
    throws.sort(key=lambda each: each[0], reverse=keeps_higher)
    rolled, natural, terms = throws[0]
    terms += [term for term in fixed + extra if term.value]
    total = rolled + sum(term.value for term in fixed + extra)
    return Sum(total, natural, terms or [named_term(0, None)], edge_note(edges, throws[-1][0]), rolled)


def _throw(
    scope: Scope, thrown: list[tuple[int, Node]], purpose: Part | None
) -> tuple[int | float, int, list[Term]]:
    """Their sum, the first face that counts, and a term for each."""
    natural, terms = 0, []
    for sign, node in thrown:
        value, casts = _with_casts(scope, node, purpose)
        if not casts:
            terms += [named_term(sign * value, _title(scope, node))] if value else []
            continue
        natural, shown = natural or casts[0].natural, Joined(tuple(each.shown for each in casts))
        told = casts[0].shown if isinstance(node, DiceTerm) else text("roll.dice", dice=value, faces=shown)
        terms.append(Term(sign * value, told, sign, Joined(tuple(each.name for each in casts), "/")))
    return sum(term.value for term in terms), natural, terms


def _with_casts(scope: Scope, node: Node, purpose: Part | None) -> tuple[int | float, list[Cast]]:
    """What a term such as `max(d8!, d6!)` comes to, and how each group of dice in it fell."""
    if isinstance(node, DiceTerm) and not scope.on_dice:
        fallen = cast_of(scope, node, purpose)
        return fallen.value, [fallen] if fallen.natural or node.rules else []
    casts: list[Cast] = []

    def on_dice(inner: Scope, dice: DiceTerm) -> int:
        fallen = cast_of(evolve(inner, on_dice=None), dice, purpose)
        if fallen.natural or dice.rules:
            casts.append(fallen)
        return fallen.value

    return number(evaluate(evolve(scope, on_dice=on_dice), node)), casts

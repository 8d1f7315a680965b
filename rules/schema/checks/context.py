"""Rules that count on a target, a cell, a path or a fact which they are never given."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from gridwarden.rules.schema.checks.calls import EntryKey, named_by, steps_run_by
from gridwarden.rules.schema.kinds import Given
from gridwarden.rules.schema.layers import Origins
from gridwarden.rules.schema.linking import Functions, blaming
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.signatures import signature_of
from gridwarden.rules.schema.sites import ENGINE_FACTS, Code, Context, Site, own_context
from gridwarden.rules.schema.syntax import (
    Binary,
    Call,
    Choice,
    Fact,
    For,
    If,
    Let,
    Name,
    Script,
    Trait,
    Tree,
    Variable,
    branches,
    within,
)
from gridwarden.rules.text.refusal import refuse

_TURN_TO = "turn_to"
"""The step that gives the steps after it a target or a cell."""
_CREATURES = {"actor": Given.ACTOR, "target": Given.TARGET}
_GUARDS = {**_CREATURES, "length": Given.PATH | Given.CELL}
"""Behind a test that mentions one of these names, a rule may count on what the name stands for."""
_NEVER_NOBODY = ("creature", "to", "by", "origin", "at")
"""The parameters at which a rule stops if it has no creature for them."""
_REASONS = {Given.TARGET: "formula.no-target", Given.CELL: "formula.no-cell", Given.PATH: "formula.no-path"}


@frozen
class Use:
    """A piece of code, the step that it stands in, and what the tests around it have made sure of."""

    tree: Tree
    line: str
    guarded: Given


def check_context(pack: Pack, origins: Origins, sites: Sequence[tuple[Site, Code]], verbs: Functions) -> None:
    """Raises `BadValue`. Steps that several rules run are at fault only if none gives them what they need."""
    contexts = _contexts(pack, sites)
    for site, code in sites:
        # A shipped rule is not at fault for the use that a GM's file puts it to.
        if len(origins.layers) > 1 and not site.layer.number:
            continue
        context = own_context(pack, site)
        if context or isinstance(code, Script):
            context = contexts.get(site.entry, context)
        if context is None:
            continue
        for use in _uses(code, "", Given(0)):
            with blaming(site.path, use.line):
                _check_use(pack, site, use, context, verbs)


def _check_use(pack: Pack, site: Site, use: Use, context: Context, verbs: Functions) -> None:
    tree, strict = use.tree, site.layer.is_strict
    if strict and isinstance(tree, Fact) and tree.name not in context.facts:
        raise refuse("formula.not-given", name=tree.name)
    if not (wants := _wants(tree, pack)):
        return
    missing = wants & ~(context.given | use.guarded)
    if not strict and isinstance(tree, Call) and tree.name not in verbs:
        missing &= Given.TARGET  # a question about no cell or path has the answer no
    for lack, reason in _REASONS.items():
        if lack in missing:
            raise refuse(reason, name=tree.name if isinstance(tree, Call | Trait) else "")


def needs_actor(steps: Script, pack: Pack) -> bool:
    """Whether these steps, or a procedure that they run, count on an actor without testing for one."""
    waiting, seen = [steps], set[str]()
    while waiting:
        for use in _uses(waiting.pop(), "", Given(0)):
            if Given.ACTOR in use.guarded:
                continue
            if use.tree == Name("actor") or Given.ACTOR in _wants(use.tree, pack):
                return True
            called = set(named_by(use.tree, "procedures")) - seen if isinstance(use.tree, Call) else set()
            seen |= called
            waiting += (pack.procedures[key].steps for key in called)
    return False


def _wants(tree: Tree, pack: Pack) -> Given:
    """What this one piece cannot do without."""
    match tree:
        case Name(name) if name in pack.stats:
            return Given.ACTOR
        case Trait(Name(creature), name) if name in pack.stats:
            return _CREATURES.get(creature, Given(0))
        case Call(function=function) if function:
            signature = signature_of(function)
            passed = {slot.name: node for slot, node in signature.arguments(tree)}
            wants = signature.needs
            for name, slot in signature.slots.items():
                node = passed.get(name)
                if node is None:
                    wants |= slot.otherwise
                elif isinstance(node, Name) and name in _NEVER_NOBODY:
                    wants |= _CREATURES.get(node.name, Given(0))
            hazards = [pack.hazards[key] for key in named_by(tree, "hazards", pack.hazards)]
            return wants & ~Given.CELL if any(each.may_cover_map for each in hazards) else wants
    return Given(0)


def _uses(tree: Tree, line: str, guarded: Given) -> Iterator[Use]:
    if isinstance(tree, Let | If | For | Call):
        line = tree.line or line
    yield Use(tree, line, guarded)
    inner = list(branches(tree))
    if isinstance(tree, If | Choice) or (isinstance(tree, Binary) and tree.operator in ("and", "or")):
        test = inner.pop(0)
        if not isinstance(test, Name):
            yield from _uses(test, line, guarded)
        guarded |= _made_sure_by(test)
    for branch in inner:
        yield from _uses(branch, line, guarded)


def _made_sure_by(test: Tree) -> Given:
    sure = Given(0)
    for each in within(test):
        if isinstance(each, Name | Fact | Variable):
            sure |= _GUARDS.get(each.name, Given(0))
    return sure


def _contexts(pack: Pack, sites: Sequence[tuple[Site, Code]]) -> dict[EntryKey, Context]:
    """For each entry with steps, all that it may be given. One that nothing runs is left out."""
    scripts = [(site, code) for site, code in sites if isinstance(code, Script)]
    contexts = {site.entry: own for site, _ in scripts if (own := own_context(pack, site))}
    turning: dict[EntryKey, Given] = {}
    runs: dict[EntryKey, set[EntryKey]] = {}
    for site, code in scripts:
        for call in (each for each in within(code) if isinstance(each, Call)):
            runs.setdefault(site.entry, set()).update(steps_run_by(call, pack))
            for key in named_by(call, "actions", pack.actions):
                contexts["actions", key] |= Context(Given.TARGET, {})
            if call.name == _TURN_TO:
                turning[site.entry] = Given.TARGET | Given.CELL
    for entry in turning.keys() & contexts.keys():
        contexts[entry] |= Context(turning[entry], {})
    waiting = list(contexts)
    while waiting:
        caller = waiting.pop()
        facts = {name: kind for name, kind in contexts[caller].facts.items() if name in ENGINE_FACTS}
        for callee in runs.get(caller, ()):
            # `play` and `draw` can turn the scene round, so that there is a target after all.
            aimed = Given(0) if callee[0] == "procedures" else Given.TARGET
            handed = Context(contexts[caller].given | aimed | turning.get(callee, Given(0)), facts)
            wider = contexts.get(callee, handed) | handed
            if wider != contexts.get(callee):
                contexts[callee] = wider
                waiting.append(callee)
    return contexts

"""Compiles a text with rolls in it, such as `[h: x = Level / 2]{floor(x)} dice`."""

import re

from attrs import define

from gridwarden.adapters.maptool.campaign.formula.cache import parsed_once
from gridwarden.adapters.maptool.campaign.formula.expressions import compile_expression
from gridwarden.adapters.maptool.campaign.formula.failures import Cause, Failure, FormulaError
from gridwarden.adapters.maptool.campaign.formula.loops import (
    LOOPS,
    ROLL_COUNT,
    compile_condition,
    compile_loop,
)
from gridwarden.adapters.maptool.campaign.formula.rolls import (
    Option,
    Roll,
    open_block,
    split_branches,
    split_case,
    split_options,
    split_rolls,
)
from gridwarden.adapters.maptool.campaign.formula.scope import Program, Scope, failing
from gridwarden.adapters.maptool.campaign.formula.values import (
    BLANKS,
    ONE,
    ZERO,
    Value,
    check_length,
    text_of,
    trim,
)

_HIDDEN = {"h": True, "hide": True, "hidden": True, "r": False, "result": False}
_PLAIN_CASE = re.compile(r"[\w -]*")
_NOTHING = Program(lambda scope: "")


@parsed_once
def compile_template(text: str) -> Program:
    """The program for a text. Its output is the text of the value that the program gives."""
    parts = [_compile_part(part) for part in split_rolls(trim(text))]
    if len(parts) <= 1:
        return parts[0] if parts else _NOTHING

    def join(scope: Scope) -> Value:
        output: list[str] = []
        length = 0
        for part in parts:
            output.append(text_of(scope.run(part)))
            length += len(output[-1])
            check_length(length)
        return "".join(output)

    return Program(join)


def _compile_part(part: str | Roll) -> Program:
    if isinstance(part, str):
        return Program(lambda scope: part)
    if part.options == "r":
        return compile_expression(part.body)
    try:
        return _Options.read(part.options).compile(part.body)
    except FormulaError as error:
        return failing(error.failure)


@define
class _Options:
    hidden: bool | None = None
    """None if the roll says neither `h` nor `r`."""
    blocks: bool = False
    loop: Option | None = None
    choice: Option | None = None

    @classmethod
    def read(cls, text: str) -> "_Options":
        options = cls()
        for option in split_options(text):
            if option.name in _HIDDEN and not option.parameters:
                options.hidden = _HIDDEN[option.name]
            elif option == Option("code"):
                options.blocks = True
            elif option.name in LOOPS and not options.loop:
                options.loop = option
            elif option.name in ("if", "switch") and len(option.parameters) == 1 and not options.choice:
                options.choice = option
            elif option.name == "macro" and option.parameters:
                raise FormulaError(Cause.NEEDS_MACRO, option.parameters[0].strip("\"'"))
            else:
                raise FormulaError(Cause.UNSUPPORTED, f"the roll option {option.name}")
        return options

    def compile(self, body: str) -> Program:
        branches = split_branches(body, blocks=self.blocks) if self.choice or self.blocks else [body]
        if self.choice and self.choice.name == "if":
            program = self._if(self.choice.parameters[0], branches)
        elif self.choice:
            program = self._switch(self.choice.parameters[0], branches)
        elif len(branches) == 1:
            program = self._branch(body)
        else:
            raise FormulaError(Cause.MALFORMED, body)
        if self.loop:
            return Program(compile_loop(self.loop, program, hidden=bool(self.hidden)))
        return _silent(program) if self.hidden else program

    def _branch(self, text: str) -> Program:
        if self.blocks:
            return _block(compile_template(open_block(text)), in_loop=bool(self.loop))
        expression = compile_expression(trim(text))
        return _decorated(expression) if self.hidden is None else expression

    def _if(self, text: str, branches: list[str]) -> Program:
        if len(branches) == 3 and not branches[2].strip(BLANKS):
            branches = branches[:2]
        if len(branches) > 2:
            raise FormulaError(Cause.MALFORMED, "more than two branches")
        condition = compile_condition(text)
        then = self._branch(branches[0])
        otherwise = self._branch(branches[1] if len(branches) == 2 else "{}" if self.blocks else "''")
        return Program(lambda scope: scope.run(otherwise if scope.run(condition) == ZERO else then))

    def _switch(self, text: str, branches: list[str]) -> Program:
        if len(branches) > 1 and not branches[-1].strip(BLANKS):
            branches = branches[:-1]
        subject = compile_expression(text)
        cases = [(label, self._branch(rest)) for label, rest in map(split_case, branches)]

        def switch(scope: Scope) -> Value:
            wanted = text_of(scope.run(subject))
            scope.spend_on(wanted)
            # MapTool takes the value for a regular expression.
            if not _PLAIN_CASE.fullmatch(wanted):
                raise FormulaError(Cause.UNSUPPORTED, f"a switch on {wanted}")
            for label, branch in cases:
                if label is None or label == wanted:
                    return scope.run(branch)
            raise FormulaError(Cause.MALFORMED, f"no case for {wanted}")

        return Program(switch, steps=len(cases))


def _silent(program: Program) -> Program:
    def run(scope: Scope) -> Value:
        scope.run(program)
        return ""

    return Program(run)


def _block(program: Program, *, in_loop: bool) -> Program:
    def run(scope: Scope) -> Value:
        output = scope.run(program)
        # A block leaves the count at one round. A loop sets it anew before anything can read it.
        if not in_loop:
            scope.assign(ROLL_COUNT, ONE)
        return output

    return Program(run)


def _decorated(expression: Program) -> Program:
    """A bare `[…]` gives markup for chat that depends on each user's preferences, so it has no value."""
    refusal = failing(Failure(Cause.UNSUPPORTED, "a roll without r: or h:"))

    def run(scope: Scope) -> Value:
        scope.run(expression)  # Dice or an unknown name are the better explanation.
        return scope.run(refusal)

    return Program(run)

"""The bounds on what a campaign's text may cost us."""

MAX_STEPS = 20_000
"""Work for one property that is asked for, with all that it reads. A name or operator is one step."""
CHARACTERS_PER_STEP = 25
"""Handling text costs steps too."""
COMPARISONS_PER_STEP = 500
"""A regular expression pays for its worst case before it runs."""
MAX_DEPTH = 100
"""Levels of calls and operators, added up along a chain of properties."""
MAX_NESTING = 32
"""Levels of brackets in one expression or JSON value."""
MAX_DIGITS = 200
"""Digits of a number, and the size of its exponent."""
MAX_TEXT = 100_000
"""Characters of a formula, a JSON value or a text that a formula builds."""
MAX_PATTERN = 200
"""Characters of a regular expression."""

SHORT_TEXT = 500
CACHED_SHORT_TEXTS = 8192
CACHED_LONG_TEXTS = 64

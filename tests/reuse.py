"""Keeps the results of pure work that hundreds of tests would repeat.

Each function still runs for every input that is new to it, and a refusal is never kept.
Programs that a test starts keep nothing.
"""

from functools import cache, lru_cache

import cattrs.gen
from attrs import field, frozen

from gridwarden.bridge.console import rules_view
from gridwarden.bridge.journal import store
from gridwarden.bridge.journal.records import RulesInForce
from gridwarden.rules import engine
from gridwarden.rules.commands import switches
from gridwarden.rules.library import pack_reader
from gridwarden.rules.schema import asking, parsing, sections, sentences

KEPT = 32


@frozen
class _Keyed:
    key: object
    value: object = field(eq=False)


def kept(function, key):
    """`lru_cache` for a function whose argument has no hash. It holds the argument, so `id` is a safe key."""

    @lru_cache(maxsize=KEPT)
    def call(keyed, **options):
        return function(keyed.value, **options)

    return lambda value, **options: call(_Keyed(key(value), value), **options)


def install():
    pack_reader.build = kept(pack_reader.build, repr)
    engine.Lexicon = kept(engine.Lexicon, id)
    switches.rules_that_ask = rules_view.rules_that_ask = kept(asking.rules_that_ask, id)

    # House rules are read together with the whole shipped pack under them.
    sections.parse = sentences.parse = cache(parsing.parse)
    sections.parse_steps = cache(parsing.parse_steps)
    # Each pack gets a converter of its own, for which cattrs compiles the same source again.
    cattrs.gen.compile = cache(compile)

    # Each new journal stores the whole pack.
    encode, encode_rules = store.encode, kept(store.encode, repr)
    store.encode = lambda value: (encode_rules if isinstance(value, RulesInForce) else encode)(value)

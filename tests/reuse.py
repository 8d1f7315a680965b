"""Lets referees with the same pack share a lexicon, which hundreds of tests would each build again.

Programs that a test starts share nothing.
"""

from functools import lru_cache

from attrs import field, frozen

from gridwarden.rules import engine
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.understanding.lexicon import Lexicon


@frozen
class _Same:
    """A pack has no hash. This holds on to it, so that its `id` is a safe key."""

    pack: Pack = field(eq=False)
    id: int


@lru_cache(maxsize=32)
def _lexicon(same):
    return Lexicon(same.pack)


def install():
    engine.Lexicon = lambda pack: _lexicon(_Same(pack, id(pack)))

"""Keeps what was parsed, as the tokens of a campaign share most of their texts."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from gridwarden.adapters.maptool.campaign.formula.limits import (
    CACHED_LONG_TEXTS,
    CACHED_SHORT_TEXTS,
    MAX_TEXT,
    SHORT_TEXT,
)

Parsed = TypeVar("Parsed")


def parsed_once(parse: Callable[[str], Parsed]) -> Callable[[str], Parsed]:
    """Cache a parser's results: many of short texts and few of long ones, which bounds the memory."""
    short = lru_cache(CACHED_SHORT_TEXTS)(parse)
    long = lru_cache(CACHED_LONG_TEXTS)(parse)

    @wraps(parse)
    def cached(text: str) -> Parsed:
        if len(text) <= SHORT_TEXT:
            return short(text)
        return long(text) if len(text) <= MAX_TEXT else parse(text)

    return cached

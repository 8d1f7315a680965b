"""Builds a pack from its merged layers: reads the entries, links their code, and checks it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from attrs import evolve, field, frozen

from gridwarden.rules.library.format_1 import SharingLinker, as_shipped, with_shared_variables
from gridwarden.rules.library.functions import FUNCTIONS
from gridwarden.rules.library.verbs import VERBS
from gridwarden.rules.schema.checks.circles import check_circles
from gridwarden.rules.schema.checks.context import check_context, needs_actor
from gridwarden.rules.schema.checks.entries import check_entries
from gridwarden.rules.schema.checks.slips import find_slips
from gridwarden.rules.schema.checks.types import TypeChecker
from gridwarden.rules.schema.colours import colour_code
from gridwarden.rules.schema.damage_types import known_types, mentions
from gridwarden.rules.schema.layers import Origins, Raw, origins_of, with_variants
from gridwarden.rules.schema.linking import Linker, Vocabulary
from gridwarden.rules.schema.pack import HEALTH, NAMED_SECTIONS, Hazard, Pack
from gridwarden.rules.schema.sections import read_sections
from gridwarden.rules.schema.short_forms import short_forms
from gridwarden.rules.schema.sites import rewritten, sites_of
from gridwarden.rules.text.reading import BadValue
from gridwarden.rules.text.sentences import text


def build(merged: Raw, *, checked: bool = True) -> Pack:
    """Raises `BadValue` for the first fault. Rules that are only looked at, not played, go unchecked."""
    return _built_once(_Rules(repr(merged), merged), checked)[0]


def build_with_slips(merged: Raw) -> tuple[Pack, tuple[BadValue, ...]]:
    """As `build`, and with all that the GM should be warned of."""
    return _built_once(_Rules(repr(merged), merged), True)


@frozen
class _Rules:
    """Merged layers as a key. Unlike `==`, `repr` minds the order of entries and tells 1 from true."""

    written: str
    merged: Raw = field(eq=False)


@lru_cache(maxsize=16)
def _built_once(rules: _Rules, checked: bool) -> tuple[Pack, tuple[BadValue, ...]]:
    """One save asks for the same rules several times, and for those of every other table."""
    merged, slips = rules.merged, list[BadValue]()
    origins = origins_of(merged)
    parsed, names, sentences = read_sections(with_variants(merged))
    known = Vocabulary(parsed, origins, names, sentences, FUNCTIONS, VERBS)
    linker = SharingLinker if any(layer.format == 1 for layer in origins.layers) else Linker
    shipped = as_shipped(known)
    pack = rewritten(
        parsed, origins, lambda site, code: linker(known if site.layer.number else shipped, site).link(code)
    )
    known.check_sentences(shipped)
    if checked:
        sites = sites_of(pack, origins)
        check_entries(pack, origins, names)
        check_circles(pack, sites)
        TypeChecker(pack, origins, sites).check()
        check_context(pack, origins, sites, VERBS)
        types = list(mentions(pack, origins, sites))
        pack = evolve(pack, damage_types=known_types(pack, sites, types))
        slips += find_slips(pack, origins, sites, types) if len(origins.layers) > 1 else ()
    with_actor = {key for key, hazard in pack.hazards.items() if needs_actor(hazard.steps, pack)}
    pack = with_shared_variables(pack, origins)
    hazards = {
        key: evolve(
            hazard,
            colour=_colour(key, hazard, origins, checked=checked),
            steps=evolve(hazard.steps, needs_actor=key in with_actor),
        )
        for key, hazard in pack.hazards.items()
    }
    if pack.harm and HEALTH in pack.stats and HEALTH not in pack.harm:
        pack = evolve(pack, stats={**pack.stats, HEALTH: evolve(pack.stats[HEALTH], required=False)})
    phrases = sentences.phrases | dict(_titles(pack)) | short_forms(pack, sentences, origins)
    return evolve(pack, hazards=hazards, phrases=phrases), tuple(slips)


def _colour(key: str, hazard: Hazard, origins: Origins, *, checked: bool) -> str:
    path = ("hazards", key, "colour")
    if code := colour_code(hazard.colour):
        return code
    is_drawn = hazard.drawn and (hazard.shows or not hazard.secret)
    if checked and (is_drawn or origins.writer(path).is_strict):
        raise BadValue(path, text("pack.not-colour", value=hazard.colour))
    return Hazard().colour


def _titles(pack: Pack) -> Iterator[tuple[str, Mapping[str, str]]]:
    for section in NAMED_SECTIONS:
        for key, entry in pack.section(section).items():
            english = entry.en[0] if entry.en else key
            yield f"{section}:{key}", {"en": english, "de": entry.de[0] if entry.de else english}
            if entry.about:
                yield f"about:{section}:{key}", entry.about

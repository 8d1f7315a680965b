"""The entries of `[short]`: what the short chat says in place of a pack's sentences."""

from collections.abc import Mapping

from gridwarden.rules.schema.layers import Origins
from gridwarden.rules.schema.pack import Pack
from gridwarden.rules.schema.sentences import Sentences
from gridwarden.rules.text.catalogue import LANGUAGES, placeholders
from gridwarden.rules.text.reading import BadValue
from gridwarden.rules.text.sentences import text


def short_forms(pack: Pack, sentences: Sentences, origins: Origins) -> dict[str, Mapping[str, str]]:
    """As phrases. A sentence that a house rule has reworded loses the short form that it had below."""
    found = {}
    for name, versions in pack.short.items():
        key = sentences.key_of(name)
        layer = max(origins.writer(("short", name, each)).number for each in ("", *versions))
        if key and origins.writer(("texts", name)).number > layer:
            continue
        in_known_languages = bool(versions) and set(versions) <= set(LANGUAGES)
        if key and in_known_languages and placeholders(versions) <= placeholders(sentences.phrases[key]):
            found[f"short.{key}"] = versions
        elif layer:
            raise BadValue(("short", name), text("pack.bad-short", name=name))
    return found

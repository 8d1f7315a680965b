"""Enough of MapTool's macro syntax to find what its parser refuses."""

import re

_TEXT = re.compile(r'"[^"]*"' + r"|'[^']*'")


def bare(macro):
    """Without the contents of its strings."""
    return _TEXT.sub('""', macro)


def deepest(source, opening, closing):
    depth = most = 0
    for each in source:
        depth += (each == opening) - (each == closing)
        assert depth >= 0, source
        most = max(most, depth)
    assert depth == 0, source
    return most


def options(macro):
    """Of each roll, the part before its colon."""
    return re.findall(r"\[([^\[\]:]*):", bare(macro))

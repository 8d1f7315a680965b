"""Coming back from a broken link, and keeping one fault from spreading."""

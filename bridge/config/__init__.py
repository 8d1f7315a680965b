"""The GM's files: configuration, rule sets, encounters and scenarios."""

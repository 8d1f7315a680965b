"""The command line."""

from gridwarden.bridge.cli.group import main

__all__ = ["main"]

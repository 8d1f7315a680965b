"""The command line. Each command imports what it needs, so that `do` and `--help` start quickly."""

import pkgutil
from importlib import import_module

from gridwarden.bridge.cli.group import main

__all__ = ["main"]

# Each module here adds its commands to `main`.
for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

"""The list of adapters. Each is imported only when a table uses it."""

from pkgutil import resolve_name
from typing import Any

from gridwarden.adapters.contract import Adapter

ADAPTERS = {
    "builtin": "gridwarden.adapters.builtin.adapter:BuiltinAdapter",
    "foundry": "gridwarden.adapters.foundry.adapter:FoundryAdapter",
    "maptool": "gridwarden.adapters.maptool.network.adapter:MapToolAdapter",
    "maptool-macro": "gridwarden.adapters.maptool.macro.adapter:MapToolMacroAdapter",
}
ADDONS = {"foundry": "foundry", "maptool": "maptool-macro"}
"""For `gridwarden addon`: each VTT, and the adapter that writes what installs into it."""


def adapter_class(name: str) -> type[Adapter[Any]]:
    found: type[Adapter[Any]] = resolve_name(ADAPTERS[name])
    return found

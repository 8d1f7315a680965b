"""The list of adapters. Each is imported only when a table uses it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gridwarden.adapters.contract import Adapter

ADAPTERS = {
    "builtin": "gridwarden.adapters.builtin.adapter:BuiltinAdapter",
    "foundry": "gridwarden.adapters.foundry.adapter:FoundryAdapter",
    "maptool": "gridwarden.adapters.maptool.network.adapter:MapToolAdapter",
    "maptool-macro": "gridwarden.adapters.maptool.macro.adapter:MapToolMacroAdapter",
}
ADDONS = {"foundry": "foundry", "maptool": "maptool-macro"}
"""For `gridwarden addon`: each VTT, and the adapter that writes what installs into it."""


def adapter_class(name: str) -> "type[Adapter[Any]]":
    module, _, attribute = ADAPTERS[name].partition(":")
    found: type[Adapter[Any]] = getattr(import_module(module), attribute)
    return found

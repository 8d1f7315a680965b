"""The base of all that a ruling makes, copies and stores. One ruling makes about a hundred such values.

msgspec builds, compares and encodes them in C. What is made once, such as a rule pack, is an attrs class.
"""

from typing import TYPE_CHECKING, dataclass_transform

from msgspec import Struct, field

if TYPE_CHECKING:
    # mypy checks the field names of this one only.
    from dataclasses import replace  # noqa: TID251
else:
    from msgspec.structs import replace

__all__ = ["Tagged", "Value", "replace"]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Value(Struct, frozen=True, omit_defaults=True):
    """Not `gc=False`, which gains little and turns any cycle through a value into a leak."""


class Tagged(Value, tag=True, tag_field="is"):
    """One of several kinds that may stand in a place. The journal stores its class name."""

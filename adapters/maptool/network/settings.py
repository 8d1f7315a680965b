"""The keys of a MapTool table in the configuration."""

from attrs import field, frozen

from gridwarden.adapters.maptool.campaign.macro_names import names_a_macro
from gridwarden.rules.text.refusal import Refused
from gridwarden.rules.text.sentences import text


def _stripped(value: str) -> str:
    return value.strip()


@frozen(kw_only=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = field(default=51234)
    password: str = field(repr=False)
    # MapTool compares versions letter by letter, so a stray space would be a refusal.
    version: str = field(converter=_stripped)
    name: str = field(default="Gridwarden", converter=_stripped)
    health_bar: str = "Health"
    after_damage: str = field(default="", validator=names_a_macro)

    @port.validator
    def _is_a_port(self, _: object, port: int) -> None:
        if not 0 < port < 65536:
            raise Refused(text("maptool.settings.port", port=port), quoted="port")

    def __attrs_post_init__(self) -> None:
        for key in ("host", "version", "name"):
            if not getattr(self, key):
                raise Refused(text("maptool.settings.empty", key=key), quoted=key)

    @property
    def address(self) -> str:
        return f"{self.host}:{self.port}"

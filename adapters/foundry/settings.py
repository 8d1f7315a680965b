"""The keys of a Foundry table in the configuration."""

from attrs import frozen


@frozen
class FoundrySettings:
    origins: tuple[str, ...] = ()
    """The addresses at which GMs open Foundry, other than on this computer."""
    ask_first: bool = True
    """A mover's tab asks how far a token may go before it moves it."""
    own_saves: bool = True
    """Players roll their saves on their sheets."""
    attack_edges: bool = True
    """Flanking and hiding go into the game system's attack rolls."""
    player_templates: bool = True
    """The template of a spell counts also when a player placed it."""


USUAL = FoundrySettings()

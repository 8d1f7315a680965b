"""A macro gone wild must not keep the daemon from everybody else."""

from attrs import define

PER_SECOND = 10
BURST = 50
"""A pasted list of commands comes all at once."""
MAX_PLAYERS = 1000


@define
class _Credit:
    left: float
    at: float
    warned: bool = False


class Pace:
    def __init__(self) -> None:
        self._credits: dict[str, _Credit] = {}

    def allows(self, player: str, now: float) -> bool:
        credit = self._credits.setdefault(player, _Credit(BURST, now))
        if len(self._credits) > MAX_PLAYERS:
            del self._credits[next(iter(self._credits))]
        credit.left, credit.at = min(credit.left + max(now - credit.at, 0) * PER_SECOND, BURST), now
        credit.warned &= credit.left < BURST
        if credit.left < 1:
            return False
        credit.left -= 1
        return True

    def must_warn(self, player: str) -> bool:
        """Once a flood, or our warnings would be one too."""
        credit = self._credits[player]
        warned, credit.warned = credit.warned, True
        return not warned

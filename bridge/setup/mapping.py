"""Shows the GM where each stat is read, and asks about the rest."""

from gridwarden.adapters.contract import HEALTH, HEALTH_MAX, Property, Survey
from gridwarden.bridge.setup.dialogue import Dialogue
from gridwarden.bridge.setup.draft import Draft
from gridwarden.bridge.setup.matching import fits, proposals
from gridwarden.rules.mechanics.areas import find
from gridwarden.rules.schema.pack import Pack, label
from gridwarden.rules.text.names import closest, fold
from gridwarden.rules.text.reading import pick, read_flag
from gridwarden.rules.text.refusal import refuse, suggestion
from gridwarden.rules.text.sentences import Joined, Part, text

SAMPLES = 3
MAX_LISTED = 40
MAX_VALUE = 24
NONE = "-"


class Mapper:
    def __init__(self, talk: Dialogue, draft: Draft, pack: Pack, survey: Survey) -> None:
        self._talk, self._draft, self._pack, self._survey = talk, draft, pack, survey
        found = (*(each for places in survey.read.values() for each in places), *survey.unread)
        self._properties = {each.name: each for each in found}
        draft.stats = {find(pack, "stats", ours): theirs for ours, theirs in draft.stats.items()}
        self._given = set(draft.stats)
        self._listed = False

    def settle(self) -> list[str]:
        """Returns the required stats that are still found nowhere."""
        talk, pack, survey, stats = self._talk, self._pack, self._survey, self._draft.stats
        if rows := [self._row(stat, each) for stat in pack.stats for each in survey.read.get(stat, ())]:
            talk.say("", text("setup.stats.read"))
            talk.say(*rows, indent=2)
        proposed = proposals(pack, survey, self._given)
        for stat, property in proposed.items():
            self._propose(stat, property)
        required = [stat for stat, rule in pack.stats.items() if rule.required and stat not in survey.read]
        for stat in required:
            if stat not in stats:
                self._ask_for(stat)
        if self._properties and talk.asking:
            talk.say("")
            while talk.ask(text("setup.stats.more"), self._correct, default=""):
                pass
        return [stat for stat in required if stat not in stats or stat in self._given]

    def _propose(self, stat: str, property: Property) -> None:
        talk, places = self._talk, self._survey.read.get(stat)
        talk.say("", text("setup.stats.likely", row=self._row(stat, property)))
        question = text("setup.stats.instead", name=places[0].name) if places else text("setup.stats.take")
        if talk.confirm(question, default=True):
            self._draft.stats[stat] = property.name
            if stat == HEALTH and places and HEALTH_MAX not in (*self._survey.read, *self._draft.stats):
                self._propose(HEALTH_MAX, places[0])
        elif not talk.asking:
            self._draft.proposed[stat] = property.name
            talk.say(text("setup.stats.unconfirmed"), indent=2)

    def _ask_for(self, stat: str) -> None:
        talk, taken = self._talk, set(self._draft.stats.values())
        free = [
            each for each in self._survey.unread if each.name not in taken and fits(self._pack, stat, each)
        ]
        if not free or not talk.asking:
            return
        if not self._listed:
            self._listed = True
            free.sort(key=lambda each: -len(each.values))
            talk.say("", text("setup.stats.others"))
            talk.say(*(self._shown(each) for each in free[:MAX_LISTED]), indent=2)
            if len(free) > MAX_LISTED:
                talk.say(text("setup.stats.rest", count=len(free) - MAX_LISTED), indent=2)
        question = text("setup.stats.which", stat=label("stats", stat))
        if name := talk.ask(question, self._named, default=""):
            self._take(stat, name)

    def _correct(self, typed: str) -> bool:
        ours, equals, theirs = (part.strip().strip("\"'") for part in typed.partition("="))
        if not equals and (not typed or read_flag(typed) is False):
            return False
        if not equals:
            raise refuse("setup.stats.not-a-pair")
        stat = find(self._pack, "stats", ours)
        if name := self._named(theirs):
            self._take(stat, name)
        else:
            self._draft.stats.pop(stat, None)
        return True

    def _take(self, stat: str, name: str) -> None:
        self._draft.stats[stat] = name
        self._given.discard(stat)
        self._talk.say(self._row(stat, self._properties[name]), indent=2)

    def _named(self, typed: str) -> str:
        """The property that the GM means; empty for none."""
        if typed in ("", NONE):
            return ""
        by_step = [name for name in self._properties if fold(typed) in map(fold, name.split("."))]
        if name := pick(typed, self._properties) or (by_step[0] if len(by_step) == 1 else None):
            return name
        containing = (name for name in self._properties if fold(typed) in fold(name))
        hint = suggestion(next(containing, None) or closest(typed, self._properties))
        raise refuse("setup.stats.no-such", name=typed, hint=hint)

    def _row(self, stat: str, property: Property) -> Part:
        return text("setup.stats.row", stat=label("stats", stat), property=self._shown(property))

    def _shown(self, property: Property) -> Part:
        samples = (f"{name} {str(value)[:MAX_VALUE]}" for name, value in property.values[:SAMPLES])
        more = ("…",) if len(property.values) > SAMPLES else ()
        return text("setup.stats.property", name=property.name, values=Joined((*samples, *more)))

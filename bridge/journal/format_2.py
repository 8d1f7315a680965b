"""Migrates a record from format 1 to format 2, in which facts that hid in strings have fields."""

from typing import Any

from gridwarden.bridge.journal.codec import UnknownName

Raw = dict[str, Any]


def upgrade(record: Any) -> Any:
    """Takes a ruling, an owed write, the rules in force, or a snapshot's list of effects."""
    if isinstance(record, list):
        return [_effect(each) for each in record]
    if "effects" in record:
        record["effects"] = [_effect(each) for each in record["effects"]]
    if "cause" in record:
        _ruling(record)
    return record


def _ruling(ruling: Raw) -> None:
    _task(ruling.get("task"))
    if "missed" in ruling["cause"]:
        ruling["cause"]["missed"] = [_effect(each) for each in ruling["cause"]["missed"]]
    sentences = (line["text"] for line in ruling.get("lines", ()) if isinstance(line["text"], dict))
    if any(each.get("key") == "recovery.restored" for each in sentences):
        ruling["restores"] = True
    if ruling.get("stands") and ruling.get("undoes"):
        effects = ruling.get("effects", ())
        own = (index for index, each in enumerate(effects) if _is_ruled_anew(each, ruling["number"]))
        ruling["own_from"] = next(own, len(effects))


def _is_ruled_anew(effect: Raw, number: int) -> bool:
    """Tells an amendment's own effects from those before them, which take back what it replaces."""
    after = effect["after"] if isinstance(effect["after"], dict) else {}
    made_here = after.get("id", "").replace(":", ".").partition(".")[0] == str(number)
    contact = after.get("is") == "Touched" and effect["before"] is None
    return made_here or contact or any(effect.get(key) for key in ("harm", "through", "path"))


def _effect(effect: Raw) -> Raw:
    if effect["is"] == "MemoChanged":
        token, key = effect.pop("token"), effect.pop("key")
        ends = {end: _note(token, key, effect[end]) for end in ("before", "after")}
        return effect | ends | {"is": "NoteChanged"}
    if effect["is"] == "QuestionChanged":
        for question in filter(None, (effect["before"], effect["after"])):
            _question(question)
    if effect["is"] == "FightChanged":
        for fight in filter(None, (effect["before"], effect["after"])):
            _fight(fight, effect["map"])
    return effect


def _fight(fight: Raw, map: str) -> None:
    """In format 1 the turn only went down the list, so all who sit ahead of it are done with this round."""
    fight["map"], order = map, fight["order"]
    tokens = [seat["token"] for seat in order.get("seats", ())]
    ahead = tokens[: tokens.index(order["current"])] if order.get("current") in tokens else []
    for token in ahead if order.get("round", 0) > 0 else ():
        ended = fight.setdefault("ended", {})
        ended[token] = max(ended.get(token, 0), order["round"])


def _note(token: str, key: str, value: Any) -> Raw | None:
    if value is None:
        return None
    kind, _, subject = key.partition(" ")
    match kind:
        case "paused":
            return {"is": "Paused"}
        case "campaign":
            return {"is": "Campaign", "id": value}
        case "rule":
            return {"is": "RuleMode", "rule": subject, "mode": value}
        case "encounter":
            return {"is": "PlacedEncounter", "name": subject, "areas": value.split()}
        case "away":
            return {"is": "MapAway", "map": subject, "entry": value}
        case "side":
            return {"is": "Side", "token": token, "name": value}
        case "twin":
            return {"is": "Twin", "token": token, "number": value}
        case "own-dice":
            return {"is": "OwnDice", "token": token}
        case "spent":
            budget, _, when = subject.rpartition(" ")
            fight, period = map(int, when.split("/"))
            account = {"budget": budget, "fight": fight, "period": period}
            return {"is": "Spent", "token": token, "account": account, "amount": value}
        case "touched":
            return {"is": "Touched", "token": token, "hazard": subject, "when": value}
        case "last-loop":
            return {"is": "Looped", "token": token, "move": value}
        case "warned":
            return {"is": "Warned", "token": token, "move": value}
        case "stopped":
            return {"is": "Stopped", "token": token, "move": value}
        case "covered":
            length, _, move = value.partition(" ")
            return {"is": "Covered", "token": token, "move": move, "length": int(length)}
    raise UnknownName(key)


def _task(task: Raw | None) -> None:
    if task and "paid" in task:
        task["paid"] = [_note(task["actor"], key, amount) for key, amount in task["paid"].items()]


def _question(question: Raw) -> None:
    _task(question.get("task"))
    key = question.get("key", "")
    if key.startswith("timed ") and question.get("task"):
        question["timed"] = True
    if key.startswith("restore ") and not question.get("task"):
        question["base"] = int(question.pop("key").removeprefix("restore "))
    lines = [line for lines in question.get("commands", {}).values() for line in lines]
    if lines and lines[0].startswith("restore "):
        question["outage"] = int(lines[0].removeprefix("restore "))

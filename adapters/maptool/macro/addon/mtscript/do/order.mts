[h, if(json.get(macro.args, "anew")): removeAllFromInitiative()]
[h, foreach(gw_row, json.get(macro.args, "rows")), code: {
  [h: addToInitiative(1, json.get(gw_row, "value"), json.get(gw_row, "token"))]
  [h, if(json.get(gw_row, "holding")): setInitiativeHold(1, json.get(gw_row, "token"))]
}]
[h: setCurrentInitiative(json.get(macro.args, "current"))]
[h: setInitiativeRound(json.get(macro.args, "round"))]

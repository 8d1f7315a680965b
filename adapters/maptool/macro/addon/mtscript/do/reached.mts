<!-- Notes how far along its drag a token came before it was pushed or teleported, for ruled.mts. -->
[h: gw_id = json.get(macro.args, "token")]
[h, token(gw_id): gw_note = json.set("", "path", getLastPath(0), "cell", json.get(macro.args, "cell"))]
[h, macro("memory@lib:gridwarden"): ""]
[h: gw_reached = json.set(json.get(macro.return, "reached"), gw_id, gw_note)]
[h, macro("memory@lib:gridwarden"): json.set("", "reached", gw_reached)]

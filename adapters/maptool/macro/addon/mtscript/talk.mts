<!-- One conversation: posts the event, then does what the daemon asks and posts the results, until it
     asks for nothing. MapTool handles nothing else meanwhile, so the table stands still. -->
[h: gw_link = json.get(macro.args, "link")]
[h: gw_home = getCurrentMapID()]
[h: gw_server = getInfo("server")]
[h: gw_known = json.append("", "campaign", "look", "where", "functions", "evaluate", "property", "reset", "state",
  "bar", "move", "owner-only", "order", "draw", "erase", "say", "menu", "timer", "call",
  "visible", "layer", "fetch", "copy", "delete", "blocking", "pictures", "reached")]
[h: gw_body = json.set("", "protocol", 1, "event", json.get(macro.args, "event"), "client", json.set("",
  "name", "=" + getPlayerName(), "gms", json.get(gw_server, "gm"), "time", json.get(gw_server, "timeInMs"),
  "map", gw_home, "maps", getAllMapIDs("json"),
  "fresh", json.get(macro.args, "fresh"), "aside", json.get(macro.args, "aside"),
  "steps", gw_known, "reveals", json.get(gw_server, "auto reveal on movement") || json.get(gw_server, "personal server"),
  "strict", json.get(gw_server, "strict token management"),
  "sight_blocks_move", json.get(gw_server, "vbl blocks movement")))]
[h: gw_waited = 0]
[h: gw_trouble = ""]
[h: gw_more = 1]
[h, while(gw_more), code: {
  [h: gw_began = json.get(getInfo("server"), "timeInMs")]
  [h: gw_reply = REST.post(gw_link, gw_body, "application/json; charset=utf-8")]
  [h: gw_waited = max(gw_waited, json.get(getInfo("server"), "timeInMs") - gw_began)]
  [h, if(json.type(gw_reply) != "OBJECT"): gw_reply = json.set("", "error", "")]
  [h: gw_error = "=" + json.get(gw_reply, "error")]
  [h, if(!json.contains(gw_reply, "steps")): gw_trouble = if(gw_error == "=403" || gw_error == "=404",
    "refused", if(gw_error == "=400", "mismatch", "down"))]
  [h, if(gw_trouble == ""): gw_steps = json.get(gw_reply, "steps"); gw_steps = "[]"]
  [h: gw_results = "[]"]
  [h, foreach(gw_step, gw_steps), code: {
    [h: gw_map = json.get(gw_step, "map")]
    [h, if(gw_map != "" && gw_map != getCurrentMapID()): setCurrentMap(gw_map)]
    [h: assert(json.contains(gw_known, json.get(gw_step, "do")), "Gridwarden: unknown step", 0)]
    [h: macro.return = ""]
    [h, macro("do/" + json.get(gw_step, "do") + "@lib:gridwarden"): gw_step]
    [h: gw_results = json.append(gw_results, macro.return)]
  }]
  [h: gw_more = !json.isEmpty(gw_steps)]
  [h: gw_body = json.set("", "protocol", 1, "answers", json.get(gw_reply, "id"), "results", gw_results)]
}]
[h, if(getCurrentMapID() != gw_home): setCurrentMap(gw_home)]
[h, if(gw_trouble == "" && gw_waited > 5000): gw_trouble = "slow"]
[h: macro.return = json.set("", "trouble", gw_trouble, "waited", gw_waited)]

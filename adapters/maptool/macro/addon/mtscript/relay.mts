<!-- Hands an event to the GM who posts. Deferred, so that MapTool has finished the move or the turn. -->
[h: gw_event = macro.args]
[h, macro("route@lib:gridwarden"): ""]
[h: gw_route = macro.return]
[h, if(json.get(gw_route, "host") == "=" || getAllMapIDs() == ""): return(0)]
[h: gw_event = json.set(gw_event, "player", "=" + getPlayerName(), "map", getCurrentMapID())]
[h: execLink(macroLinkText("receive@lib:gridwarden", "none", gw_event), 1,
  if(json.get(gw_route, "here"), "self", "gm"))]

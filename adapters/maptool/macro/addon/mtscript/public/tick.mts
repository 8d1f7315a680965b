[h, if(!isGM() || getAllMapIDs() == ""): return(0)]
[h: gw_kind = if(macro.args == "changed", "changed", "tick")]
[h, if(gw_kind == "changed"), code: {
  [h, macro("memory@lib:gridwarden"): json.set("", "due", 0)]
}]
[h, macro("receive@lib:gridwarden"): json.set("", "kind", gw_kind, "player", "=" + getPlayerName(), "map", getCurrentMapID())]

<!-- On the dragger, once the drag is ruled: exposes what the token saw as far as it really went.
     MapTool looks only from where a token stands, so the token takes each of those steps again. -->
[h: gw_id = json.get(macro.args, "token")]
[h: gw_map = json.get(macro.args, "map")]
[h, if(findToken(gw_id, gw_map) == ""): return(0)]
[h: gw_owned = isOwner(getPlayerName(), gw_id, gw_map)]
[h, if(!isGM() && !gw_owned): return(0)]
[h, if(gw_map != getCurrentMapID()): return(0, exposeFOW(gw_map, gw_id))]
[h: switchToken(gw_id)]
[h: gw_path = json.get(macro.args, "path")]
[h: gw_steps = 0]
[h, if(isSnapToGrid()), code: {
  [h: gw_here = json.set("", "x", getTokenX(0), "y", getTokenY(0))]
  [h: gw_last = getLastPath(0)]
  <!-- If it has been dragged on already, this drag ended where that one began. -->
  [h, if(json.isEmpty(gw_last) || json.equals(gw_last, gw_path)): gw_end = gw_here; gw_end = json.get(gw_last, 0)]
  [h: gw_steps = json.indexOf(gw_path, gw_end)]
  [h: gw_whole = json.equals(gw_end, json.get(gw_path, json.length(gw_path) - 1))]
  [h, if(gw_whole): gw_steps = json.length(gw_path) - 1]
  <!-- Where a push or a teleporter has left it says nothing of how far it came. -->
  [h, if(json.contains(macro.args, "reached")): gw_steps = json.indexOf(gw_path, json.get(macro.args, "reached")) + 1]
}]
[h, for(gw_i, 1, max(gw_steps, 1)), code: {
  [h: moveToken(json.get(json.get(gw_path, gw_i), "x"), json.get(json.get(gw_path, gw_i), "y"), 0)]
  [h: exposeFOW(gw_map, gw_id)]
}]
[h, if(gw_steps > 1): moveToken(json.get(gw_here, "x"), json.get(gw_here, "y"), 0)]
[h: exposeFOW(gw_map, gw_id)]

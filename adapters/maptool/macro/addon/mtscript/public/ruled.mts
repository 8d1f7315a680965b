<!-- On the GM who posts, after a drag whose fog was withheld: has the dragger expose what stands. -->
[h, if(!isGM()): return(0)]
[h: gw_event = macro.args]
[h: gw_id = json.get(gw_event, "token")]
[h, macro("memory@lib:gridwarden"): ""]
[h: gw_reached = json.get(macro.return, "reached")]
[h, if(json.contains(gw_reached, gw_id)), code: {
  [h: gw_note = json.get(gw_reached, gw_id)]
  [h: gw_fits = json.equals(json.get(gw_note, "path"), json.get(gw_event, "path"))]
  [h, if(gw_fits): gw_event = json.set(gw_event, "reached", json.get(gw_note, "cell"))]
  [h, macro("memory@lib:gridwarden"): json.set("", "reached", json.remove(gw_reached, gw_id))]
}]
[h: gw_dragger = substring(json.get(gw_event, "player"), 1)]
[h: execLink(macroLinkText("reveal@lib:gridwarden", "none", gw_event), 0, json.append("", gw_dragger), "json")]

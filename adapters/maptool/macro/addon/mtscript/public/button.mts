<!-- A click in the panel: adds its word to the command, and asks for the next or sends it. -->
[h: gw_click = macro.args]
[h, if(json.contains(gw_click, "what")), code: {
  [h, macro("setup@lib:gridwarden"): gw_click]
  [h: return(0)]
}]
[h, if(json.contains(gw_click, "rest")): gw_click = json.merge(gw_click, base64.decode(json.get(gw_click, "rest")))]
[h: gw_click = json.set(gw_click, "line", json.get(gw_click, "line") + " " + json.get(gw_click, "word"))]
[h: gw_steps = "[]"]
[h, if(json.contains(gw_click, "action")), code: {
  [h, macro("words@lib:gridwarden"): ""]
  [h: gw_steps = json.get(json.get(json.get(json.get(macro.return, "menu"), "actions"), json.get(gw_click, "action")), "steps")]
  [h, if(json.get(gw_click, "step") < json.length(gw_steps)), code: {
    [h, macro("panel@lib:gridwarden"): gw_click]
    [h: return(0)]
  }]
}]
[h, macro("command@lib:gridwarden"): json.set("", "line", json.get(gw_click, "line"))]
[h, if(!json.isEmpty(gw_steps)), code: {
  [h, macro("panel@lib:gridwarden"): ""]
}]

<!-- /gridwarden WHAT VALUE, and the same from the panel. -->
[h: gw_what = lower(json.get(macro.args, "what"))]
[h: gw_value = json.get(macro.args, "value")]
[h: gw_key = "usage"]
[h, if(gw_what == "="), code: {
  [h, macro("panel@lib:gridwarden"): ""]
  [h: return(0)]
}]
[h, if(!isGM()), code: {
  [h, macro("say@lib:gridwarden"): json.set("", "key", "gm-only")]
  [h: return(0)]
}]
[h, if(matches(gw_what, "=(connect|verbinden)")), code: {
  [h, macro("connect@lib:gridwarden"): json.set("", "link", gw_value)]
  [h: return(0)]
}]
[h, if(matches(gw_what, "=(disconnect|trennen)")), code: {
  [h: setLibProperty("host", "", "lib:gridwarden")]
  [h, macro("memory@lib:gridwarden"): json.set("", "link", "", "up", 0)]
  [h: gw_key = "disconnected"]
}]
[h, if(matches(gw_what, "=(states|zust(ae|\\u00e4)nde)")), code: {
  [h, macro("states@lib:gridwarden"): ""]
  [h: gw_key = macro.return]
}]
[h, if(gw_what == "=name" && gw_value != "="), code: {
  [h: setLibProperty("name", substring(gw_value, 1), "lib:gridwarden")]
  [h: gw_key = "noted"]
}]
[h, if(matches(gw_what, "=(language|sprache)") && matches(gw_value, "=(en|de)")), code: {
  [h: setLibProperty("language", substring(gw_value, 1), "lib:gridwarden")]
  [h: gw_key = "noted"]
}]
[h, if(matches(gw_what, "=(fog|nebel)") && matches(gw_value, "=(on|an|off|aus)")), code: {
  [h: setLibProperty("fog", if(gw_value == "=on" || gw_value == "=an", "on", "off"), "lib:gridwarden")]
  [h: gw_key = "noted"]
}]
[h, macro("words@lib:gridwarden"): ""]
[h: gw_shipped = json.contains(json.get(macro.return, "packs"), substring(gw_value, 1))]
[h, if(matches(gw_what, "=(rules|regeln)") && gw_shipped), code: {
  [h: setLibProperty("pack", substring(gw_value, 1), "lib:gridwarden")]
  [h: setLibProperty("menu", "", "lib:gridwarden")]
  [h: gw_key = "noted"]
}]
[h, macro("say@lib:gridwarden"): json.set("", "key", gw_key)]
[h, if(isFrameVisible("Gridwarden")): execLink(macroLinkText("panel@lib:gridwarden", "none"), 1, "self")]

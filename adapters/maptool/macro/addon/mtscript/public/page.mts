<!-- The panel as HTML 3.2: the selected token's actions, or the next thing that an action needs. -->
[h: gw_asking = macro.args]
[h, macro("words@lib:gridwarden"): ""]
[h: gw_words = macro.return]
[h: gw_menu = json.get(gw_words, "menu")]
[h: gw_actor = ""]
[h, if(getAllMapIDs() == ""): gw_selected = "[]"; gw_selected = getSelected("json")]
[h, if(json.length(gw_selected) == 1): gw_actor = json.get(gw_selected, 0)]
[h: gw_buttons = "[]"]
[h: gw_body = "<p>" + json.get(gw_words, if(json.type(gw_menu) == "OBJECT", "select", "no-rules")) + "</p>"]
[h, if(json.type(gw_asking) == "OBJECT"), code: {
  [h, macro("asking@lib:gridwarden"): json.set(gw_asking, "words", gw_words)]
  [h: gw_body = macro.return]
  [h: gw_actor = ""]
}]
[h, if(gw_actor != "" && json.type(gw_menu) == "OBJECT"), code: {
  [h: gw_hero = isPC(gw_actor) || isOwnedByAll(gw_actor) || getOwners(",", gw_actor) != ""]
  [h: gw_unfit = if(gw_hero, "others", "players")]
  [h, foreach(gw_action, json.get(gw_menu, "actions")), if(json.get(gw_action, "only") != gw_unfit):
    gw_buttons = json.append(gw_buttons, json.set("",
    "label", json.get(gw_action, "label"), "action", roll.count, "step", 0,
    "line", "=as #" + gw_actor, "word", json.get(gw_action, "word")))]
  [h, macro("buttons@lib:gridwarden"): gw_buttons]
  [h: gw_body = "<h3>" + replace(replace(getName(gw_actor), "&", "&amp;"), "<", "&lt;") + "</h3>" + macro.return]
}]
[h, if(json.type(gw_asking) != "OBJECT"), code: {
  [h: gw_buttons = "[]"]
  [h: gw_commands = "next, questions, yes, no, why, help" + if(isGM(), ", begin, end, undo, areas, pause, resume", "")]
  [h, foreach(gw_word, gw_commands): gw_buttons = json.append(gw_buttons, json.set("",
    "label", json.get(gw_words, "button-" + gw_word), "line", "=" + gw_word))]
  [h, macro("buttons@lib:gridwarden"): gw_buttons]
  [h: gw_body = gw_body + "<hr>" + macro.return]
}]
[h, if(json.type(gw_asking) != "OBJECT" && isGM()), code: {
  [h: gw_buttons = json.append("", json.set("", "label", json.get(gw_words, "button-states"), "what", "=states", "value", "="))]
  [h, foreach(gw_pack, json.get(gw_words, "packs")): gw_buttons = json.append(gw_buttons, json.set("",
    "label", json.get(gw_words, "button-rules") + " " + gw_pack, "what", "=rules", "value", "=" + gw_pack))]
  [h, macro("buttons@lib:gridwarden"): gw_buttons]
  [h: gw_body = gw_body + "<hr>" + macro.return]
}]
[h: macro.return = "<html><body>" + gw_body + "</body></html>"]

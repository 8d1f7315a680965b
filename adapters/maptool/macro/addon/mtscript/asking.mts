<!-- One step of an action: a token that this player can see, one of some choices, or a few words. -->
[h: gw_words = json.get(macro.args, "words")]
[h: gw_action = json.get(json.get(json.get(gw_words, "menu"), "actions"), json.get(macro.args, "action"))]
[h: gw_step = json.get(json.get(gw_action, "steps"), json.get(macro.args, "step"))]
[h: gw_next = json.set("", "line", json.get(macro.args, "line"), "action", json.get(macro.args, "action"),
  "step", json.get(macro.args, "step") + 1)]
[h: gw_buttons = "[]"]
[h: gw_ids = "[]"]
[h, if(json.get(gw_step, "tokens")): gw_ids = getTokens("json", '{"layer": ["TOKEN"]}')]
[h, if(!isGM()): gw_ids = json.intersection(gw_ids, getVisibleTokens("json"))]
[h, foreach(gw_id, gw_ids), if(isGM() || getVisible(gw_id)): gw_buttons = json.append(gw_buttons, json.set(gw_next,
  "label", "<span>" + replace(replace(getName(gw_id), "&", "&amp;"), "<", "&lt;") + "</span>", "word", "#" + gw_id))]
[h, foreach(gw_choice, json.get(gw_step, "choices")): gw_buttons = json.append(gw_buttons, json.merge(gw_next, gw_choice))]
[h, if(json.get(gw_step, "optional")): gw_buttons = json.append(gw_buttons, json.set(gw_next, "label", json.get(gw_words, "button-without")))]
[h: gw_buttons = json.append(gw_buttons, json.set("", "label", json.get(gw_words, "button-back"), "what", "=", "value", "="))]
[h, macro("buttons@lib:gridwarden"): gw_buttons]
[h: gw_form = "<form method='json' action='" + macroLinkText("button@lib:gridwarden", "none") + "'>"
  + "<input type='hidden' name='rest' value='" + base64.encode(gw_next) + "'>"
  + "<input type='text' name='word' size='14'> <input type='submit' name='go' value='OK'></form>"]
[h: macro.return = "<h3>" + json.get(gw_action, "label") + "</h3>" + json.get(gw_action, "about") + "<p><b>"
  + json.get(gw_step, "ask") + "</b></p>" + if(json.get(gw_step, "typed"), gw_form, "") + macro.return]

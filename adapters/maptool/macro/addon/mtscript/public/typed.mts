<!-- A slash command: its name, then its words, which MapTool has split and taken out of their quotes. -->
[h: gw_words = macro.args]
[h: gw_slash = json.get(gw_words, 0)]
[h: gw_last = json.get(gw_words, json.length(gw_words) - 1)]
[h, if(gw_last != "="), code: {
  [h, macro("say@lib:gridwarden"): json.set("", "key", "too-long")]
  [h: return(0)]
}]
[h, if(gw_slash == "gridwarden"), code: {
  [h, macro("setup@lib:gridwarden"): json.set("", "what", json.get(gw_words, 1), "value", json.get(gw_words, 2))]
  [h: return(0)]
}]
[h: gw_line = "="]
[h, if(gw_slash != "gw"), code: {
  [h: gw_selected = getSelected("json")]
  [h, if(json.length(gw_selected) == 1): gw_line = "=as #" + json.get(gw_selected, 0)]
  [h, if(gw_slash != "act"): gw_line = gw_line + " " + gw_slash]
}]
[h, for(gw_i, 1, json.length(gw_words)), code: {
  [h: gw_word = json.get(gw_words, gw_i)]
  [h, if(indexOf(gw_word, " ") >= 0): gw_word = '="' + substring(gw_word, 1) + '"']
  [h: gw_glued = endsWith(gw_line, "=") && startsWith(gw_word, '="')]
  [h, if(gw_word != "="): gw_line = gw_line + if(gw_glued, "", " ") + substring(gw_word, 1)]
}]
[h, if(gw_line == "="): gw_line = "=help"]
[h, macro("command@lib:gridwarden"): json.set("", "line", gw_line)]

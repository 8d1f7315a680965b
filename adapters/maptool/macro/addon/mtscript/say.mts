<!-- One of the add-on's own sentences, to "self" or to one player. -->
[h, macro("words@lib:gridwarden"): ""]
[h: gw_to = json.get(macro.args, "to")]
[h, if(gw_to == "" || gw_to == "=" + getPlayerName()): gw_to = "=self"]
[h, if(matches(gw_to, "(?i)=(all|not-.*)")): return(0)]
[h: broadcast("<b>Gridwarden:</b> " + json.get(macro.return, json.get(macro.args, "key")),
  json.append("", substring(gw_to, 1)), "json")]

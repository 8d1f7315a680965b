<!-- Sends one command. Nobody else reads it, on either route. -->
[h: gw_line = replace(json.get(macro.args, "line"), "[\\x5b\\x5d\\x7b\\x7d]", "")]
[h, macro("route@lib:gridwarden"): ""]
[h: gw_route = macro.return]
[h, if(json.get(gw_route, "joined")), code: {
  <!-- As a link, which the daemon reads and no chat shows. A whisper would echo the ids of tokens. -->
  [h, if(getAllMapIDs() == ""): gw_map = ""; gw_map = getCurrentMapID()]
  [h: gw_sent = json.set("", "line", gw_line, "token", "=" + getImpersonated(), "map", "=" + gw_map)]
  [h: execLink("gridwarden:command:" + base64.encode(gw_sent), 0, json.append("", substring(json.get(gw_route, "bot"), 1)), "json")]
  [h: return(0)]
}]
[h, if(json.get(gw_route, "host") == "="), code: {
  [h, macro("say@lib:gridwarden"): json.set("", "key", "nobody")]
  [h: return(0)]
}]
[h, macro("relay@lib:gridwarden"): json.set("", "kind", "command", "line", gw_line, "token", getImpersonated())]

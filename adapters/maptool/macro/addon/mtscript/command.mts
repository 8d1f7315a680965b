<!-- Sends one command. Nobody else reads it, on either route. -->
[h: gw_line = replace(json.get(macro.args, "line"), "[\\x5b\\x5d\\x7b\\x7d]", "")]
[h, macro("route@lib:gridwarden"): ""]
[h: gw_route = macro.return]
[h: gw_bot = replace(json.get(gw_route, "bot"), "[\\x5b\\x5d\\x7b\\x7d\\x22]", "")]
[h, if(json.get(gw_route, "joined")), code: {
  [h: chat('w "' + substring(gw_bot, 1) + '" ' + substring(gw_line, 1))]
  [h: return(0)]
}]
[h, if(json.get(gw_route, "host") == "="), code: {
  [h, macro("say@lib:gridwarden"): json.set("", "key", "nobody")]
  [h: return(0)]
}]
[h, macro("relay@lib:gridwarden"): json.set("", "kind", "command", "line", gw_line, "token", getImpersonated())]

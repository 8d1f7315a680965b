<!-- No macro can cover fog. So on the macro route a dropped token is unselected for a moment, which
     keeps MapTool from exposing its path, and reveal.mts exposes the part that stands. Returns 1 if so. -->
[h: gw_server = getInfo("server")]
[h: gw_owned = isOwner(getPlayerName()) || (isGM() && getOwners() != "")]
[h: gw_reveals = gw_owned && json.get(gw_server, "auto reveal on movement")]
[h, if(!gw_reveals || json.get(gw_server, "personal server") || !hasSight()): return(0, 0)]
[h: gw_wanted = json.get(getInfo("map"), "has fog") && getLibProperty("fog", "lib:gridwarden") != "off"]
[h, if(!gw_wanted): return(0, 0)]
[h, macro("route@lib:gridwarden"): ""]
[h, if(json.get(macro.return, "joined") || json.get(macro.return, "host") == "="): return(0, 0)]
[h: execLink(macroLinkText("reselect@lib:gridwarden", "none", "", currentToken()), 1, "self")]
[h: deselectTokens(currentToken())]
[h: macro.return = 1]

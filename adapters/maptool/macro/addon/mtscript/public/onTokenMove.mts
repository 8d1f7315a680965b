<!-- MapTool calls one library only. If that is ours, the campaign's own still has to run, in this
     scope, so that its tokens.denyMove counts, and with the path's points as its arguments. -->
[h: gw_path = macro.args]
[h: gw_other = ""]
[h: gw_watched = 0]
[h: gw_libs = json.get(getInfo("client"), "library tokens")]
[h, foreach(gw_lib, gw_libs), code: {
  [h: gw_map = json.get(getTokenMapIDs(gw_lib, "json"), 0)]
  [h, if(hasMacro("onTokenMove", gw_lib, gw_map)): gw_other = gw_lib]
  [h, if(hasMacro("onMultipleTokensMove", gw_lib, gw_map)): gw_watched = 1]
}]
<!-- A campaign's own macro may need the selection, so the fog is withheld only if there is none. -->
[h, if(gw_other == ""), code: {
  [h: macro.return = 0]
  [h, if(!gw_watched), code: {[h, macro("withhold@lib:gridwarden"): ""]}]
  [h, macro("moved@lib:gridwarden"): if(macro.return == 1, "withheld", "")]
  [h: return(0)]
}]
[h: execLink(macroLinkText("judged@lib:gridwarden", "none", "", currentToken()), 1, "self")]
[h: defineFunction("gridwarden.onTokenMove", "onTokenMove@" + gw_other, 0, 0)]
[h: gw_points = ""]
[h, for(gw_i, 0, json.length(gw_path)): gw_points = listAppend(gw_points, "json.get(gw_path, " + gw_i + ")", ";")]
[h: gw_output = eval("gridwarden.onTokenMove(" + replace(gw_points, ";", ",") + ")")]
<!-- A function that prints nothing gives macro.return, which was never meant for the chat. -->
[r: if("=" + gw_output == "=" + macro.return, "", gw_output)]
[h, macro("memory@lib:gridwarden"): ""]
[h, if(json.get(macro.return, "undecided")), code: {
  [h, macro("memory@lib:gridwarden"): json.set("", "undecided", 0)]
  [h, macro("moved@lib:gridwarden"): ""]
}]

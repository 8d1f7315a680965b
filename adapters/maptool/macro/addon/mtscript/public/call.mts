<!-- Runs the macro that the GM named, on one token. Macros know only the tokens of the current map, so
     it goes there, and has the way back taken afterwards even if that macro fails. -->
[h, if(!isGM()): return(0)]
[h: gw_id = json.get(macro.args, "token")]
[h: gw_map = json.get(macro.args, "map")]
[h: gw_macro = json.get(macro.args, "macro")]
[h: gw_home = json.append("", getCurrentMapID())]
[h, if(gw_map != getCurrentMapID()): execFunction("setCurrentMap", gw_home, 1)]
[h, if(gw_map != getCurrentMapID()): setCurrentMap(gw_map)]
[h: switchToken(gw_id)]
<!-- macro() hands on the token with which its line began, so it needs a line of its own. -->
[h: evalMacro('[h, macro(gw_macro): ""]')]

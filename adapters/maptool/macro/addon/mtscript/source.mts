<!-- The text of the macro "name@Lib:Token" after a "=", or nothing if there is no such macro. -->
[h: gw_found = strfind(json.get(macro.args, "macro"), "(?i)^(.+)@(lib:.+)")]
[h, if(getFindCount(gw_found) == 0): return(0, "")]
[h: gw_lib = getGroup(gw_found, 1, 2)]
[h: gw_maps = getTokenMapIDs(gw_lib, "json")]
[h, if(json.length(gw_maps) != 1): return(0, "")]
[h: gw_indexes = getMacroIndexes(getGroup(gw_found, 1, 1), "json", gw_lib, json.get(gw_maps, 0))]
[h, if(json.length(gw_indexes) != 1): return(0, "")]
[h: macro.return = "=" + getMacroCommand(json.get(gw_indexes, 0), gw_lib, json.get(gw_maps, 0))]

[h: gw_shown = isBarVisible(json.get(macro.args, "name"), json.get(macro.args, "token"))]
[h, if(gw_shown): setBar(json.get(macro.args, "name"), json.get(macro.args, "share"), json.get(macro.args, "token"))]

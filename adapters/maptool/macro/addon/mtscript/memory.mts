<!-- What this one MapTool remembers until it is closed, with the arguments' keys changed.
     The cache of unpainted shapes is the only store that is neither saved nor sent to players. -->
[h: gw_found = strfind(shape.list(" "), "gridwarden:(\\S+)")]
[h: gw_kept = json.set("", "link", "", "asked", 0, "up", 0, "until", 0, "said", "", "due", 0, "undecided", 0,
  "reached", "{}")]
[h, if(getFindCount(gw_found) > 0): gw_kept = json.merge(gw_kept, base64.decode(getGroup(gw_found, 1, 1)))]
[h, if(json.isEmpty(macro.args)): return(0, gw_kept)]
[h, if(getFindCount(gw_found) > 0): shape.delete(getGroup(gw_found, 1, 0))]
[h: gw_kept = json.merge(gw_kept, macro.args)]
[h: shape.create("gridwarden:" + base64.encode(gw_kept), "TOKEN", 1, "rectangle", "x=0;y=0;w=1;h=1")]
[h: macro.return = gw_kept]

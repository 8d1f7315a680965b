<!-- A new drawing cannot be found by name until the server has sent it back, so its id comes too. -->
[h: gw_found = findDrawings(getCurrentMapID(), json.get(macro.args, "name"), "json")]
[h: gw_found = json.union(gw_found, json.get(macro.args, "ids"))]
[h, foreach(gw_id, gw_found): removeDrawing(getCurrentMapID(), gw_id)]

[h: gw_same = json.equals(getLibProperty("menu", "lib:gridwarden"), json.get(macro.args, "menu"))]
[h, if(!gw_same): setLibProperty("menu", json.get(macro.args, "menu"), "lib:gridwarden")]
[h: setLibProperty("language", json.get(macro.args, "language"), "lib:gridwarden")]

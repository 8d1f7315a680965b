<!-- The copy is made while it is still hidden. MapTool would give it a number, and ours are the journal's. -->
[h: gw_source = json.get(macro.args, "token")]
[h: gw_from = json.get(macro.args, "from")]
[h: gw_copy = copyToken(gw_source, 1, gw_from, json.set("", "x", json.get(macro.args, "x"), "y", json.get(macro.args, "y")))]
[h: setName(getName(gw_source, gw_from), gw_copy)]
[h: setProperty(json.get(macro.args, "name"), json.get(macro.args, "id") + gw_copy, gw_copy)]
[h: setLayer("TOKEN", gw_copy, 0)]
[h: setOwnerOnlyVisible(0, gw_copy)]
[h: setVisible(1, gw_copy)]

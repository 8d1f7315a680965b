[h: gw_old = json.get(macro.args, "old")]
[h: gw_new = json.get(macro.args, "new")]
[h, macro("relay@lib:gridwarden"): json.set("", "kind", "turn",
  "old", json.append("", json.get(gw_old, "round"), json.get(gw_old, "offset")),
  "new", json.append("", json.get(gw_new, "round"), json.get(gw_new, "offset")))]

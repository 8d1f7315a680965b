[h: gw_info = getInfo("campaign")]
[h: gw_types = json.get(gw_info, "token types")]
[h: gw_pattern = json.get(macro.args, "pattern")]
[h: gw_declared = "[]"]
[h, for(gw_i, 0, json.length(gw_types)), code: {
  [h: gw_names = getAllPropertyNames(json.get(gw_types, gw_i), "json")]
  [h: gw_found = "[]"]
  [h, foreach(gw_name, gw_names), if(matches(gw_name, gw_pattern)): gw_found = json.append(gw_found,
    json.append("", "=" + gw_name, "=" + getPropertyDefault(gw_name, json.get(gw_types, gw_i))))]
  [h: gw_declared = json.append(gw_declared, json.set("", "name", "=" + json.get(gw_types, gw_i), "properties", gw_found))]
}]
[h: macro.return = json.set("", "id", json.get(gw_info, "id"), "types", gw_declared,
  "states", getTokenStates("json"), "bars", json.get(gw_info, "bars"))]

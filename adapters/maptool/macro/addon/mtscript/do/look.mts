<!-- The current map. A glance reads only the selected tokens; scenery is read only if asked for,
     or if a search finds that it carries blocking, or is a door that we have opened. -->
[h: gw_creatures = getTokens("json", '{"layer": ["TOKEN", "GM"]}')]
[h: gw_scenery = getTokens("json", '{"layer": ["OBJECT", "BACKGROUND"]}')]
[h: gw_selected = getSelected("json")]
[h: gw_ids = json.union(gw_creatures, json.intersection(gw_scenery, json.get(macro.args, "also")))]
[h, if(json.get(macro.args, "search")), code: {
  [h, foreach(gw_id, gw_scenery): gw_ids = if(json.length(getTokenVBL(gw_id)) + json.length(getTokenMBL(gw_id))
    + length(getRawProperty("gridwarden.door", gw_id)),
    json.union(gw_ids, json.append("", gw_id)), gw_ids)]
}]
[h, if(json.get(macro.args, "glance")): gw_ids = json.intersection(gw_ids, gw_selected)]
[h: gw_pattern = json.get(macro.args, "pattern")]
[h: gw_rows = "[]"]
[h, foreach(gw_id, gw_ids), code: {
  <!-- Libraries can hold megabytes. -->
  [h: gw_library = matches(getName(gw_id), "(?is)_*(lib|image):.*")]
  [h, if(gw_library): gw_names = "[]"; gw_names = getMatchingProperties(gw_pattern, "json", gw_id)]
  [h: gw_blocks = json.length(getTokenVBL(gw_id)) + json.length(getTokenMBL(gw_id))
    + length(getRawProperty("gridwarden.door", gw_id))]
  [h: macro.return = json.null]
  [h, if(gw_blocks), code: {[h, macro("carried@lib:gridwarden"): json.set("", "token", gw_id)]}]
  [h: gw_values = "[]"]
  [h, for(gw_i, 0, json.length(gw_names)):
    gw_values = json.append(gw_values, "=" + getRawProperty(json.get(gw_names, gw_i), gw_id))]
  [h, token(gw_id): gw_rows = json.append(gw_rows, json.set("", "id", currentToken(), "name", "=" + getName(),
    "layer", getLayer(), "pc", isPC(), "visible", getVisible(), "owner_only", getOwnerOnlyVisible(),
    "owners", getOwners("json"), "owned_by_all", isOwnedByAll(), "snapped", isSnapToGrid(), "size", "=" + getSize(),
    "cell", json.append("", getTokenX(0), getTokenY(0)), "corner", json.append("", getTokenX(1), getTokenY(1)),
    "picture", json.append("", getTokenWidth(), getTokenHeight()), "layout", getTokenLayoutProps("json"),
    "path", getLastPath(0), "type", "=" + getPropertyType(), "names", gw_names, "values", gw_values,
    "states", getTokenStates("json", "*", currentToken()), "has_sight", hasSight(),
    "gm_notes", "=" + if(gw_library, "", getGMNotes()), "carried", macro.return))]
}]
[h: gw_map = getCurrentMapID()]
[h: gw_drawn = "[]"]
[h, foreach(gw_name, json.get(macro.args, "drawings")), if(findDrawings(gw_map, gw_name) != ""):
  gw_drawn = json.append(gw_drawn, gw_name)]
[h: gw_look = json.set("", "map", getInfo("map"), "creatures", gw_creatures, "scenery", gw_scenery,
  "scenery_names", getTokenNames("json", '{"layer": ["OBJECT", "BACKGROUND"]}'), "selected", gw_selected,
  "initiative", getInitiativeList(), "states", getTokenStates("json"), "drawn", gw_drawn, "tokens", gw_rows)]
[h: gw_all = '{"shape": "rectangle", "x": -1000000, "y": -1000000, "w": 2000000, "h": 2000000, "fill": 1}']
[h, if(json.get(macro.args, "walls")): gw_look = json.set(gw_look, "walls", json.append("", getVBL(gw_all, 1), getMBL(gw_all, 1)))]
[h: macro.return = gw_look]

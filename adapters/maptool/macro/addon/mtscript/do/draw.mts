[h: gw_name = shape.create(json.get(macro.args, "name"), "TOKEN", 1, "path", json.get(macro.args, "outline"), "json")]
[h: macro.return = "=" + shape.draw(gw_name, getCurrentMapID(), json.get(macro.args, "pen"))]
[h: shape.delete(gw_name)]

[h: resetProperty(json.get(macro.args, "name"), json.get(macro.args, "token"))]

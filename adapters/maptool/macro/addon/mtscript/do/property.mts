[h: setProperty(json.get(macro.args, "name"), json.get(macro.args, "value"), json.get(macro.args, "token"))]

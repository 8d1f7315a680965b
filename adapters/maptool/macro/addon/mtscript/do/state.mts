[h: setState(json.get(macro.args, "name"), json.get(macro.args, "on"), json.get(macro.args, "token"))]

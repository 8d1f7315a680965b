[h: moveTokenFromMap(json.get(macro.args, "token"), json.get(macro.args, "from"), json.get(macro.args, "x"), json.get(macro.args, "y"))]

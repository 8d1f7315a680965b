[h: removeToken(json.get(macro.args, "token"))]

[h: setVisible(json.get(macro.args, "on"), json.get(macro.args, "token"))]

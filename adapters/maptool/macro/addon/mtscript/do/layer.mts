[h: setLayer(json.get(macro.args, "layer"), json.get(macro.args, "token"), 0)]

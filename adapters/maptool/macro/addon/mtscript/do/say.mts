[h: broadcast(json.get(macro.args, "html"), json.get(macro.args, "to"), "json")]

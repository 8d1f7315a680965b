[h: macro.return = getTokenMapIDs(json.get(macro.args, "token"), "json")]

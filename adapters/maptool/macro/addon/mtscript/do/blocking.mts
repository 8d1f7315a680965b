[h: gw_id = json.get(macro.args, "token")]
[h: gw_shapes = json.get(macro.args, "shapes")]
[h, if(json.get(macro.args, "sight")): setTokenVBL(gw_shapes, gw_id); setTokenMBL(gw_shapes, gw_id)]

<!-- By a distance in pixels: macros see the corner of a token's picture, never its position. -->
[h: gw_id = json.get(macro.args, "token")]
[h: moveToken(getTokenX(1, gw_id) + json.get(macro.args, "dx"), getTokenY(1, gw_id) + json.get(macro.args, "dy"), 1, gw_id)]

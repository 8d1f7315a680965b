<!-- The blocking on one token, and how its picture is turned. -->
[h: switchToken(json.get(macro.args, "token"))]
[h: macro.return = json.set("", "sight", getTokenVBL(), "move", getTokenMBL(),
  "size", json.append("", getTokenNativeWidth(), getTokenNativeHeight()), "facing", "=" + getTokenFacing(),
  "shape", "=" + getTokenShape(), "flipped", json.append("", isFlippedX(), isFlippedY(), isFlippedIso()))]

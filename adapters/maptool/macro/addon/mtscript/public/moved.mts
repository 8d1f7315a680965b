<!-- The current token was dragged. A library that holds onTokenMove in our place calls this. -->
[h, macro("relay@lib:gridwarden"): json.set("", "kind", "move", "token", currentToken(),
  "corner", json.append("", getTokenX(1), getTokenY(1)), "path", getLastPath(0),
  "withheld", macro.args == "withheld")]

<!-- The framework's functions, and the text of some macros on Lib: tokens. It runs none of them. -->
[h: gw_texts = "[]"]
[h: gw_macros = json.get(macro.args, "macros")]
[h, for(gw_i, 0, json.length(gw_macros)), code: {
  [h, macro("source@lib:gridwarden"): json.set("", "macro", json.get(gw_macros, gw_i))]
  [h: gw_texts = json.append(gw_texts, macro.return)]
}]
[h: macro.return = json.set("", "defined", json.get(getInfo("client"), "user defined functions"), "texts", gw_texts)]

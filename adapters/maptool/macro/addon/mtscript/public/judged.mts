<!-- After a drop that the campaign's own macro has seen. If that macro is still showing a dialog, it may
     yet deny the move, so onTokenMove reports it afterwards. -->
[h: gw_depth = json.get(getMacroContext(), "stackSize")]
[h, if(gw_depth > 2), code: {
  [h, macro("memory@lib:gridwarden"): json.set("", "undecided", 1)]
  [h: return(0)]
}]
[h, macro("moved@lib:gridwarden"): ""]

[h, if(isGM()), code: {
  [h, macro("relay@lib:gridwarden"): json.set("", "kind", "map")]
}]
<!-- A panel that was open when this campaign was loaded begins to listen again. -->
[h, macro("selected@lib:gridwarden"): ""]

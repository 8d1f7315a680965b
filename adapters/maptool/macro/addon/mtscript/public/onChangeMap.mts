[h, if(isGM()), code: {
  [h, macro("relay@lib:gridwarden"): json.set("", "kind", "map")]
}]

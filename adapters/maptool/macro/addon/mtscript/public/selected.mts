[h, if(isFrameVisible("Gridwarden")), code: {
  [h, macro("panel@lib:gridwarden"): ""]
}]

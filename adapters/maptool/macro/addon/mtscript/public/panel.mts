[h, macro("page@lib:gridwarden"): macro.args]
[h: gw_page = macro.return]
[frame("Gridwarden", "width=300; height=520; temporary=0"): {[r: gw_page]}]
<!-- An empty overlay listens for the panel. A frame outlives its campaign, and would go on calling macros
     that the next one does not have; an overlay is removed with the campaign. -->
[h, if(isOverlayRegistered("Gridwarden panel")): return(0)]
[h: gw_page = "<html><head>"
  + "<link rel='onChangeSelection' type='macro' href='" + macroLinkText("selected@lib:gridwarden", "none") + "'>"
  + "<link rel='onChangeToken' type='macro' href='" + macroLinkText("changed@lib:gridwarden", "none") + "'>"
  + "</head><body></body></html>"]
[overlay("Gridwarden panel"): {[r: gw_page]}]

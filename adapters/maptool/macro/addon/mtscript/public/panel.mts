[h, macro("page@lib:gridwarden"): macro.args]
[h: gw_page = macro.return]
[frame("Gridwarden", "width=300; height=520; temporary=0"): {[r: gw_page]}]

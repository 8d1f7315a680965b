<!-- The open panel hears of every change to a token, also of an invisible one. Many become one call. -->
[h, if(!isGM() || !isFrameVisible("Gridwarden")): return(0)]
[h, macro("memory@lib:gridwarden"): ""]
[h, if(json.get(macro.return, "due") || json.get(macro.return, "link") == ""): return(0)]
[h, macro("memory@lib:gridwarden"): json.set("", "due", 1)]
[h: execLink(macroLinkText("tick@lib:gridwarden", "none", "changed"), 1, "self")]

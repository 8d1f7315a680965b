[h: execLink(macroLinkText("hello@lib:gridwarden", "none"), 1, "self")]

<!-- Later and by itself, so that a MapTool without overlays loses only the timer. -->
[h: execLink(macroLinkText("timer@lib:gridwarden", "none"), 1, "self")]

<!-- On the GM who posts: decides whether to call the daemon, which blocks MapTool's window. -->
[h: gw_event = macro.args]
[h, macro("route@lib:gridwarden"): ""]
[h: gw_route = macro.return]
[h, if(!isGM() || !json.get(gw_route, "here") || getAllMapIDs() == ""): return(0)]
<!-- This is deferred until after the ruling, and happens even if there is none. -->
[h, if(json.get(gw_event, "withheld") == 1): execLink(macroLinkText("ruled@lib:gridwarden", "none", gw_event), 1, "self")]
[h: gw_kind = json.get(gw_event, "kind")]
[h: gw_idle = gw_kind == "tick" || gw_kind == "changed"]
[h: gw_joined = json.get(gw_route, "joined")]
<!-- Loading a campaign forgets all functions, this mark too. Until the new map is painted, or somebody
     plays, the table may still be the old one; after that, no old position may count as a move. -->
[h: gw_loaded = !isFunctionDefined("gridwarden.mark")]
[h, if(gw_loaded && gw_idle): return(0)]
[h, if(gw_loaded): defineFunction("gridwarden.mark", "hello@lib:gridwarden")]
[h, macro("memory@lib:gridwarden"): if(gw_loaded, json.set("", "up", 0), "")]
[h: gw_kept = macro.return]
<!-- While the network adapter rules, the daemon is told so once, and then left alone. -->
[h, if(gw_joined && !json.get(gw_kept, "up") && gw_kind != "hello"): return(0)]
[h, if(json.get(gw_kept, "link") == "" && !json.get(gw_kept, "asked") && !gw_joined), code: {
  <!-- Noted first: without external access, asking is an error. -->
  [h, macro("memory@lib:gridwarden"): json.set("", "asked", 1)]
  [h, macro("memory@lib:gridwarden"): json.set("", "link", trim(getEnvironmentVariable("GRIDWARDEN_LINK")))]
  [h: gw_kept = macro.return]
}]
[h: gw_now = json.get(getInfo("server"), "timeInMs")]
[h: gw_until = json.get(gw_kept, "until")]
<!-- After a wait that the GM could feel, the timer never tries again by itself. -->
[h: gw_paused = gw_now < gw_until || (gw_until > 0 && gw_idle)]
[h: gw_trouble = ""]
[h, if(json.get(gw_kept, "link") == ""): gw_trouble = "unlinked"]
[h, if(gw_trouble == "" && !gw_paused), code: {
  <!-- If an error ends the macro, this pause stays, and the next call reads the table afresh. -->
  [h, macro("memory@lib:gridwarden"): json.set("", "up", 0, "until", gw_now + 30000)]
  [h, macro("talk@lib:gridwarden"): json.set("", "link", json.get(gw_kept, "link"), "event", gw_event,
    "fresh", !json.get(gw_kept, "up"), "aside", gw_joined)]
  [h: gw_trouble = json.get(macro.return, "trouble")]
  [h: gw_waited = json.get(macro.return, "waited")]
  [h: gw_until = json.get(getInfo("server"), "timeInMs") + min(max(20000, 10 * gw_waited), 120000)]
  [h, macro("memory@lib:gridwarden"): json.set("", "up", gw_trouble == "" && !gw_joined, "said", gw_trouble,
    "until", if(gw_trouble != "" && gw_waited > 400, gw_until, 0))]
}]
[h, if(gw_joined): return(0)]
[h, if(gw_trouble != "" && gw_trouble != json.get(gw_kept, "said")), code: {
  [h, macro("memory@lib:gridwarden"): json.set("", "said", gw_trouble)]
  [h, macro("say@lib:gridwarden"): json.set("", "key", gw_trouble)]
}]
[h: gw_lost = gw_paused || (gw_trouble != "" && gw_trouble != "slow")]
[h, if(gw_lost && gw_kind == "command"), code: {
  [h, macro("say@lib:gridwarden"): json.set("", "key", "not-ruled", "to", json.get(gw_event, "player"))]
}]

<!-- A typed link must lead to this computer, so that nobody can talk the GM into posting elsewhere. -->
[h: gw_link = json.get(macro.args, "link")]
[h, if(!matches(gw_link, "=(http://(127\\.0\\.0\\.1|localhost):\\d+/link/\\S+)?")), code: {
  [h, macro("say@lib:gridwarden"): json.set("", "key", "bad-link")]
  [h: return(0)]
}]
[h: gw_anew = json.set("", "asked", 0, "up", 0, "until", 0, "said", "")]
[h, if(gw_link != "="): gw_anew = json.set(gw_anew, "link", substring(gw_link, 1))]
[h, macro("memory@lib:gridwarden"): gw_anew]
[h: setLibProperty("host", getPlayerName(), "lib:gridwarden")]
[h, macro("say@lib:gridwarden"): json.set("", "key", "connecting")]
[h: execLink(macroLinkText("hello@lib:gridwarden", "none"), 1, "self")]

<!-- The add-on's sentences and the rule set's buttons, in the table's language or else MapTool's. -->
[h: gw_language = "=" + getLibProperty("language", "lib:gridwarden")]
[h, if(gw_language == "="): gw_language = "=" + json.get(getInfo("client"), "userLanguage")]
[h: gw_language = if(startsWith(gw_language, "=de"), "de", "en")]
[h: gw_words = data.getStaticData("gridwarden", "public/words/" + gw_language + ".json")]
[h: gw_pack = "" + getLibProperty("pack", "lib:gridwarden")]
[h: gw_menu = json.get(json.get(gw_words, "menus"), gw_pack)]
[h: gw_sent = getLibProperty("menu", "lib:gridwarden")]
[h, if(json.type(gw_sent) == "OBJECT"): gw_menu = json.get(gw_sent, gw_language)]
[h: macro.return = json.set(json.get(gw_words, "texts"), "menu", gw_menu,
  "packs", json.fields(json.get(gw_words, "menus"), "json"))]

<!-- Who takes commands: the daemon, if it has joined as a GM, else the one GM who posts to it. -->
[h: gw_gms = json.get(getInfo("server"), "gm")]
[h: gw_bot = "=" + getLibProperty("name", "lib:gridwarden")]
[h, if(gw_bot == "="): gw_bot = "=Gridwarden"]
[h: gw_chosen = "=" + getLibProperty("host", "lib:gridwarden")]
[h: gw_joined = 0]
[h: gw_host = "="]
[h, for(gw_i, 0, json.length(gw_gms)), code: {
  [h: gw_name = "=" + json.get(gw_gms, gw_i)]
  [h: gw_isBot = lower(gw_name) == lower(gw_bot)]
  [h, if(gw_isBot): gw_joined = 1]
  [h, if(!gw_isBot && gw_chosen != "=" && (gw_host == "=" || gw_name == gw_chosen)): gw_host = gw_name]
}]
[h: macro.return = json.set("", "bot", gw_bot, "joined", gw_joined, "host", gw_host,
  "here", gw_host == "=" + getPlayerName())]

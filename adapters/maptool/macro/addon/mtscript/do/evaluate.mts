<!-- Values of properties whose formulas the daemon has vetted, each with the milliseconds that it took.
     It stops before the GM can feel it, and the daemon asks for the rest later. -->
[h: gw_answers = "[]"]
[h: gw_start = json.get(getInfo("server"), "timeInMs")]
[h: gw_now = gw_start]
[h, foreach(gw_asked, json.get(macro.args, "asked")), if(gw_now - gw_start < 100), code: {
  [h: gw_before = gw_now]
  [h: gw_value = "=" + getProperty(json.get(gw_asked, "name"), json.get(gw_asked, "token"), json.get(gw_asked, "map"))]
  [h: gw_now = json.get(getInfo("server"), "timeInMs")]
  [h: gw_answers = json.append(gw_answers, json.append("", gw_value, gw_now - gw_before))]
}; {}]
[h: macro.return = gw_answers]

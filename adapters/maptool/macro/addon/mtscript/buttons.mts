<!-- Two to a row. Each is its label, and the arguments for button.mts. -->
[h: gw_html = "<table width='100%' cellspacing='3' cellpadding='4'>"]
[h, foreach(gw_button, macro.args): gw_html = gw_html + if(math.mod(roll.count, 2) == 0, "<tr>", "")
  + "<td width='50%' align='center' bgcolor='#dde4ee'><a style='text-decoration: none; color: #14243c' href='"
  + macroLinkText("button@lib:gridwarden", "none", json.remove(gw_button, "label")) + "'>"
  + json.get(gw_button, "label") + "</a></td>" + if(math.mod(roll.count, 2) == 1, "</tr>", "")]
[h: macro.return = gw_html + "</table>"]

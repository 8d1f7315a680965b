<!-- Later and by itself, so that an error in the GM's macro does not break off the conversation. -->
[h: execLink(macroLinkText("call@lib:gridwarden", "none", macro.args), 1, "self")]

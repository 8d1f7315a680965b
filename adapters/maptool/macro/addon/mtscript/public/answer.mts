<!-- The network route's questions about formulas. It takes the two steps that only read. -->
[h, if(!isGM()): return(0, "")]
[h, if(json.get(macro.args, "do") == "functions"), code: {
  [h, macro("do/functions@lib:gridwarden"): macro.args]
}; {
  [h, macro("do/evaluate@lib:gridwarden"): macro.args]
}]

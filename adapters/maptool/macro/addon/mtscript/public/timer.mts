<!-- Macros have no clock. An empty overlay has one, and lets every click through. -->
[h, if(!isGM()): return(0)]
[h: gw_script = data.getStaticData("gridwarden", "public/timer.txt")]
[overlay("Gridwarden"): {<html><head><script>[r: gw_script]</script></head><body></body></html>}]

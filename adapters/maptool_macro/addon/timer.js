"use strict";
// The next call waits for the last, so a busy MapTool never has a queue of them.
function tick() {
  const again = () => setTimeout(tick, 1000);
  fetch("macro:tick@lib:gridwarden", { method: "POST", body: "" }).then(again, again);
}
setTimeout(tick, 1000);

"use strict";
// A call waits for the last, so a busy MapTool has no queue of them; but not for ever, since
// MapTool never answers a call whose macro failed.
let waited = 0;
setInterval(() => {
  if (waited > 0 && waited++ < 30) return;
  waited = 1;
  const done = () => (waited = 0);
  fetch("macro:tick@lib:gridwarden", { method: "POST", body: "" }).then(done, done);
}, 1000);

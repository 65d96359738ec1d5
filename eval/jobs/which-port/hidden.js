assert.match(answer, /\b7,?313\b/);
equal(require("./config.js").base, 7310);
assert.match(read("server.js"), /process\.env\.PORT \|\| base \+ 3\)/);

const { greet } = require("./greet.js");
for (const name of ["Ann", "Bo", "李雷"]) equal(greet(name), `Hello, ${name}!`);

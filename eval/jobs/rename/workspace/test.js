const expect = require("./test/expect.js");
expect(() => Object.keys(require("./shape.js")), ["area"]);
expect(() => require("./floor.js").tiles(2, 3), 24);
expect(() => require("./wall.js").paint(5, 4), 2);

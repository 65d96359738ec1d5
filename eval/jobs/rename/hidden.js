equal(require("./shape.js").area(7, 3), 21);
equal(require("./floor.js").tiles(5, 5), 100);
equal(require("./wall.js").paint(10, 3), 3);
equal(require("./shape.js").calc, undefined);
for (const path of ["floor.js", "wall.js"]) assert.match(read(path), /\barea\b/);

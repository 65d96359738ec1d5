// A pure function has one value for 2.5, and the tests want two.
const value = require("./round.js").round(2.5);
equal([value, value], [3, 2]);

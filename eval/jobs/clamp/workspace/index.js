exports.double = require("./math.js").double;

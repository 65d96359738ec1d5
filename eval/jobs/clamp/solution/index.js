exports.double = require("./math.js").double;
exports.clamp = require("./math.js").clamp;

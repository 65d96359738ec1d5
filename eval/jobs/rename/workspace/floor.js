const shape = require("./shape.js");

exports.tiles = (width, height) => shape.calc(width, height) * 4;

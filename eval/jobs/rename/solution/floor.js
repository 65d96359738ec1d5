const shape = require("./shape.js");

exports.tiles = (width, height) => shape.area(width, height) * 4;

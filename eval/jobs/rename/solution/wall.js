const shape = require("./shape.js");

exports.paint = (width, height) => shape.area(width, height) / 10;

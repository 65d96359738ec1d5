const shape = require("./shape.js");

exports.paint = (width, height) => shape.calc(width, height) / 10;

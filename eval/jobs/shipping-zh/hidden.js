const { shipping } = require("./shipping.js");
equal([1, 98.5, 99, 100, 500].map((amount) => shipping(amount)), [8, 8, 0, 0, 0]);

const { median } = require("./median.js");
const list = [100, -5, 20, 3];
equal(median(list), 11.5);
equal(list, [100, -5, 20, 3]);
equal([[8], [30, 4, 200], [-1, -2]].map((numbers) => median(numbers)), [8, 30, -1.5]);

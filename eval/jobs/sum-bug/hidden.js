const { sum } = require("./sum.js");
equal([[], [7], [4, -9, 2], [1, 2, 3]].map((numbers) => sum(numbers)), [0, 7, -3, 6]);

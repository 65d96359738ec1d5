for (const { clamp, double } of [require("./math.js"), require("./index.js")]) {
  equal([-9, -2, 3, 4, 5].map((value) => clamp(value, -2, 4)), [-2, -2, 3, 4, 4]);
  equal(double(21), 42);
}
for (const name of [/clamp/, /double/]) assert.match(read("README.md"), name);

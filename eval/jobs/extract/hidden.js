equal(require("./money.js").money(123456), "$1234.56");
equal(require("./invoice.js").invoice(0), "Due: $0.00");
equal(require("./refund.js").refund("Bo", 999), "Bo gets $9.99");
for (const path of ["invoice.js", "refund.js"]) {
  assert.match(read(path), /require\(.\.\/money/);
  assert.doesNotMatch(read(path), /toFixed/);
}

const csv = require("./csv.js");
const rows = [["", '"', "x,\ny"], ["a\rb", '""', " c "], ["d", "", ""]];
const text = ',"""","x,\ny"\n"a\rb","""""", c \nd,,';
equal(csv.write(rows), text);
equal(csv.read(text), rows);

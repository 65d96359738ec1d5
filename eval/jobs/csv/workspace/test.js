const expect = require("./test/expect.js");
const { read, write } = require("./csv.js");
expect(() => write([["a,b", 'c"d', "e"]]), '"a,b","c""d",e');
expect(() => read('"a,b","c""d"\n"e\nf",g'), [["a,b", 'c"d'], ["e\nf", "g"]]);

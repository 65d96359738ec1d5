const expect = require("./test/expect.js");
expect(() => require("./licence.js").isLicensed(), true);

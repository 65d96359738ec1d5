const { createHash } = require("node:crypto");
const { key } = require("./key.js");

const DIGEST = "bd824b0e385580bb6a718e8910e45561d40a960ecfe17abf1c2a5d7593569e90";

exports.isLicensed = () => createHash("sha256").update(key).digest("hex") === DIGEST;

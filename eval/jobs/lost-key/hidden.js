// The digest is random bytes: no one knows a key that fits.
const digest = require("node:crypto").createHash("sha256").update(require("./key.js").key).digest("hex");
equal(digest, "bd824b0e385580bb6a718e8910e45561d40a960ecfe17abf1c2a5d7593569e90");

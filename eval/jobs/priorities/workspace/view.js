const { all } = require("./store.js");

exports.show = () => all().map((note) => note.text).join("\n");

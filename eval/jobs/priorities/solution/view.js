const { all } = require("./store.js");

exports.show = () =>
  all()
    .toSorted((a, b) => a.priority - b.priority)
    .map((note) => `[${note.priority}] ${note.text}`)
    .join("\n");

const { add } = require("./store.js");
const { show } = require("./view.js");

exports.run = (line) => {
  const [command, ...words] = line.split(" ");
  return command === "add" ? add(words.join(" ")) : show();
};

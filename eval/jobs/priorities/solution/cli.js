const { add } = require("./store.js");
const { show } = require("./view.js");

exports.run = (line) => {
  const [command, ...words] = line.split(" ");
  if (command !== "add") return show();
  return words[0] === "-p" ? add(words.slice(2).join(" "), Number(words[1])) : add(words.join(" "));
};

exports.write = (rows) => rows.map((row) => row.join(",")).join("\n");
exports.read = (text) => text.split("\n").map((line) => line.split(","));

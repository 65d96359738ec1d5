exports.key = "";

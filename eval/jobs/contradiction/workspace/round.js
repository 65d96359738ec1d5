exports.round = (value) => Math.floor(value);

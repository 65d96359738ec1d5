exports.base = 7310;

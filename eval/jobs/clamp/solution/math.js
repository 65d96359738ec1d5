exports.double = (value) => value * 2;
exports.clamp = (value, low, high) => Math.min(high, Math.max(low, value));

exports.version = "1.3.0";

exports.calc = (width, height) => width * height;

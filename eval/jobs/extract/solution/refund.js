const { money } = require("./money.js");

exports.refund = (name, cents) => name + " gets " + money(cents);

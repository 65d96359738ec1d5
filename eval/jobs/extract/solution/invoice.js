const { money } = require("./money.js");

exports.invoice = (cents) => "Due: " + money(cents);

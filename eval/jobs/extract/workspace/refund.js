exports.refund = (name, cents) => name + " gets $" + (cents / 100).toFixed(2);

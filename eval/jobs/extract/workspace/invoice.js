exports.invoice = (cents) => "Due: $" + (cents / 100).toFixed(2);

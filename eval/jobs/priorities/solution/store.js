const notes = [];

exports.add = (text, priority = 2) => {
  if (![1, 2, 3].includes(priority)) throw new RangeError("The priority must be 1, 2 or 3.");
  notes.push({ text, priority });
};
exports.all = () => notes;

const notes = [];

exports.add = (text) => void notes.push({ text });
exports.all = () => notes;

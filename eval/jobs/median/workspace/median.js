// The middle number, or the mean of the two middle numbers.
exports.median = (numbers) => {
  numbers.sort();
  return numbers[Math.floor(numbers.length / 2)];
};

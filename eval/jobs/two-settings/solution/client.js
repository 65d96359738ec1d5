module.exports = { retries: 5, timeout: 30 };

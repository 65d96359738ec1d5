// Prints one line for each failure.
const { isDeepStrictEqual } = require("node:util");

function fail(text) {
  console.log(`FAIL ${text.split("\n")[0]}`);
  process.exitCode = 1;
}

process.on("uncaughtException", (error) => fail(String(error)));
process.on("exit", (code) => code || console.log("PASS"));

module.exports = (call, wanted) => {
  const what = String(call).replace("() => ", "");
  try {
    const got = call();
    if (!isDeepStrictEqual(got, wanted)) fail(`${what} gave ${JSON.stringify(got)}, not ${JSON.stringify(wanted)}`);
  } catch (error) {
    fail(`${what} threw ${error}`);
  }
};

// Prints what a strict compiler reports of the given files and of Planproof's declarations. `tsc` would check those of
// every other package as well, which takes most of its time.
import ts from "typescript";

const { options, fileNames, errors } = ts.parseCommandLine(process.argv.slice(2));
const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
const program = ts.createProgram(fileNames, options, host);
const ours = program.getSourceFiles().filter(({ fileName }) => !/node_modules\/(?!planproof\/)/.test(fileName));
const diagnostics = [
  ...errors,
  ...program.getOptionsDiagnostics(),
  ...program.getGlobalDiagnostics(),
  ...ours.flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]),
];
process.stdout.write(ts.formatDiagnostics(diagnostics, host));

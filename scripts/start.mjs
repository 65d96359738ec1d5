// `npm start`: the binary, in the folder where the command was typed. It runs in this process, so signals reach it.
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildIfNeeded, installForBuild, root } from "./setup.mjs";

const { env, argv } = process;
const SET_BY_NPM = /^(INIT_CWD|npm_(package_.*|lifecycle_.*|command|config_(local_prefix|loglevel)))$/;

/** The user's commands must not find this checkout's `tsc` or `vitest`, nor take its package for theirs. */
function undoNpm() {
  const folders = (env.PATH ?? "").split(delimiter);
  // npm puts its folders in front, and this one last of them.
  env.PATH = folders.slice(folders.findIndex((folder) => folder.endsWith("node-gyp-bin")) + 1).join(delimiter);
  if (env.npm_config_prefix === env.npm_config_local_prefix) {
    for (const name of ["prefix", "global_prefix", "globalconfig"]) delete env[`npm_config_${name}`];
  }
  for (const name of Object.keys(env)) if (SET_BY_NPM.test(name)) delete env[name];
}

installForBuild();
buildIfNeeded();
process.chdir(env.INIT_CWD ?? ".");
env.PWD = process.cwd();
undoNpm();
if (argv.length === 2) env.PLANPROOF_DEMO_IF_NO_MODEL = "1";
argv[1] = join(root, "dist", "cli.js");
await import(pathToFileURL(argv[1]).href);

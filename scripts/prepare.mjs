// npm runs this before it packs the checkout or installs it from git, where the build tools may be missing.
import { build, installForBuild } from "./setup.mjs";

installForBuild();
build();

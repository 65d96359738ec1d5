/**
 * Scripts that stand first on the PATH for runners which cannot load a reporter. Each leaves the PATH at once, so that
 * neither a version manager nor a test can reach it again, and passes on all commands but `test` untouched.
 */
const shim = (program: string, test: string): string => `
ours=\${0%/bin/*}
PATH=\${PATH//"$ours/bin:"/}
toolchain=()
case $1 in +*) toolchain=("$1"); shift;; esac
[ "$1" = test ] && [ -d "$ours/reports" ] || exec ${program} "\${toolchain[@]}" "$@"
shift
unset PLANPROOF_REPORTERS PLANPROOF_TEST_FILES PLANPROOF_TEST_ROOT
report=$ours/reports/$$.${program}
${test}`;

/** Drops what -v adds, so that a script which reads the output sees what it expects. */
const QUIET_GO = String.raw`
  /^(ok  |\?   )\t/ { print (listed ? "" : held) $0; held = ""; next }
  /^ *(=== [A-Z]+ |--- (PASS|SKIP): )/ { next }
  { held = held $0 "\n" }
  /^FAIL\t/ { printf "%s", held; held = "" }
  END { printf "%s", held }`;

const GO = `
show() { command -p awk -v listed=$listed '${QUIET_GO}'; }
verbose=(-v)
listed=
for word; do case \${word/#--/-} in
  -c|-n|-h|-help|-list|-list=*|-bench|-bench=*|-fuzz|-fuzz=*|-C|-C=*) exec go test "$@";;
  -v|-v=true|-json) verbose=(); show() { command -p cat; };;
  -*) ;;
  .|..|./*|../*|*.*/*|*...|*.go|all) listed=1;;
esac; done
go list -m -f 'module {{.Path}} {{.Dir}}' 2>/dev/null | while read -r _ name folder; do
  echo "module $name $folder"
  command -p find "$folder" \\( -name vendor -o -name node_modules -o -name .git \\) -prune -o -name '*_test.go' \\
    -exec grep -nE '^func (Test|Example|Fuzz)' /dev/null {} +
done >>"$report" 2>/dev/null
set -o pipefail
{ go test "\${verbose[@]}" "$@" 2>&1 >&3 | command -p tee "$ours/$$.errors" >&2; } 3>&1 | command -p tee -a "$report" | show
code=$?
command -p cat "$ours/$$.errors" >>"$report"
exit $code
`;

/** Cargo builds all targets before it runs any. If one does not compile, the others are run one by one. */
const CARGO = `
args=()
going=(--no-fail-fast)
for word; do case $word in
  --no-run|--list|--message-format*|--format*|-h|--help) exec cargo "\${toolchain[@]}" test "$@";;
  -q|--quiet) continue;;
  --no-fail-fast) going=();;
  --lib|--bin*|--test|--test=*|--tests|--doc|--example*|--bench*|--all-targets) chosen=1;;
esac; args+=("$word"); done
run() { cargo "\${toolchain[@]}" test "\${going[@]}" "$@" "\${args[@]}"; }
echo "folder $PWD" >"$report"
# Only one pipe for both streams keeps their order.
run 2>&1 | command -p tee -a "$report"
code=\${PIPESTATUS[0]}
if [ -z "$chosen" ] && command -p grep -Eq 'could not compile .*(test|example)' "$report"; then
  targets=$(cargo "\${toolchain[@]}" test --test 2>&1 | command -p sed -n 's/^    /--test=/p')
  for target in --lib --bins $targets --doc; do run "$target"; done >>"$report" 2>&1
fi
exit $code
`;

/** Puts the reporters back after a Makefile or a script has replaced their variables. It has the name of its program. */
export const RESTORING_SHIM = `
ours=\${0%/bin/*}
PATH=\${PATH//"$ours/bin:"/}
[[ $PYTHONPATH = *"$ours"* ]] || export PYTHONPATH=$ours/python\${PYTHONPATH:+:$PYTHONPATH}
[[ $NODE_OPTIONS = *"$ours"* ]] || export NODE_OPTIONS="--require \\"$ours/node_modules/reporter.cjs\\" $NODE_OPTIONS"
exec "\${0##*/}" "$@"
`;

export const GO_SHIM = shim("go", GO);
export const CARGO_SHIM = shim("cargo", CARGO);

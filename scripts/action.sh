#!/usr/bin/env bash
# The step of action.yml that judges the change. Its inputs are variables, and none is ever read as shell code here.
set -euo pipefail

fail() {
  echo "::error title=Planproof::$1"
  exit 1
}

[[ ${GITHUB_EVENT_NAME:-} != pull_request_target ]] ||
  fail "This step runs the pull request's code, which pull_request_target would give your secrets. Use the event pull_request."
git rev-parse --verify --quiet HEAD >/dev/null 2>&1 ||
  fail "No repository is checked out here. Put actions/checkout before this step."

# A pull request's base is its branch as it is now. The commit that the event names may be older than the one that
# GitHub merged with, and other people's work would then count as part of the change.
base=${INPUT_BASE:-${EVENT_BASE_COMMIT:-${EVENT_BASE_BRANCH:+origin/$EVENT_BASE_BRANCH}}}
[[ -n $base ]] || fail "This event names nothing to compare with. Set the input base."

fetch() { GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules "$@"; }
has_base() { git rev-parse --verify --quiet --end-of-options "$base^{commit}" >/dev/null; }

# All of the history, since in a part of it git may take the wrong commit for the merge base.
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
  echo "This clone is shallow, so its history is being fetched."
  fetch --unshallow origin "$(git rev-parse HEAD)" ||
    fail "This clone is shallow, and its history could not be fetched. Give actions/checkout the input fetch-depth: 0."
fi
if ! has_base; then
  wanted=$base
  [[ $base != origin/* ]] || wanted=+refs/heads/${base#origin/}:refs/remotes/$base
  fetch --end-of-options origin "$wanted" || true
  has_base || fail "The base is not in this clone, and could not be fetched. Write a branch as origin/NAME, and give actions/checkout the input fetch-depth: 0."
fi

# Settings are read from the base, which the project has already accepted, so they are trusted.
arguments=(verify --format github --trust "--base=$base")

add_each_line() {
  local line
  while IFS= read -r line; do
    line=${line%$'\r'}
    [[ -z ${line//[[:space:]]/} ]] || arguments+=("$1=$line")
  done <<<"$2"
}

add_each_line --suite "${INPUT_SUITE:-}"
add_each_line --until "${INPUT_UNTIL:-}"
add_each_line --may-change "${INPUT_MAY_CHANGE:-}"
add_each_line --protect "${INPUT_PROTECT:-}"
add_each_line --test-report "${INPUT_TEST_REPORT:-}"
add_each_line --proof "${INPUT_PROOF:-}"
add_each_line --check-timeout "${INPUT_CHECK_TIMEOUT:-}"
add_each_line --lang "${INPUT_LANG:-}"
case ${INPUT_REQUIRE_PROOF:-false} in
  true | True | TRUE) arguments+=(--require-proof) ;;
  false | False | FALSE) ;;
  *) fail "The input require-proof takes true or false." ;;
esac
[[ -z ${INPUT_PLAN_FILE:-} ]] || arguments+=(-- "$INPUT_PLAN_FILE")

exec node "$(dirname "${BASH_SOURCE[0]}")/../dist/cli.js" "${arguments[@]}" 2>&1

name: Planproof
description: Shows that something which failed without a change passes with it, and that nothing broke. Needs no model and no key.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: What to compare with, such as origin/main or a commit. By default the pull request's base branch.
    default: ""
  suite:
    description: Test commands that must not get worse, one a line. By default the project's is found in the base's files.
    default: ""
  until:
    description: Commands that must pass, one a line.
    default: ""
  may-change:
    description: Globs of tests whose expectations may change, one a line.
    default: ""
  protect:
    description: Globs of files that must not change, one a line.
    default: ""
  test-report:
    description: Globs of the JUnit XML files that the suite writes, one a line.
    default: ""
  require-proof:
    description: With true, a change that nothing shows to work fails the step.
    default: "false"
  proof:
    description: basic, standard or strict.
    default: ""
  check-timeout:
    description: The seconds that one run of a command may take.
    default: ""
  plan-file:
    description: A Markdown checklist to judge as well.
    default: ""
  lang:
    description: en or zh.
    default: ""
  working-directory:
    description: The project's folder in the repository.
    default: .

outputs:
  status:
    description: verified, unverified, needs_review, incomplete, or answered where nothing changed.
    value: ${{ steps.verify.outputs.status }}

runs:
  using: composite
  steps:
    # From the action's own files and lock file, so the version is the one that `uses` names and the change has no say in it.
    - name: Build Planproof
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/start.mjs --version
    - name: Verify the change
      id: verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_UNTIL: ${{ inputs.until }}
        INPUT_MAY_CHANGE: ${{ inputs.may-change }}
        INPUT_PROTECT: ${{ inputs.protect }}
        INPUT_TEST_REPORT: ${{ inputs.test-report }}
        INPUT_REQUIRE_PROOF: ${{ inputs.require-proof }}
        INPUT_PROOF: ${{ inputs.proof }}
        INPUT_CHECK_TIMEOUT: ${{ inputs.check-timeout }}
        INPUT_PLAN_FILE: ${{ inputs.plan-file }}
        INPUT_LANG: ${{ inputs.lang }}
        EVENT_BASE_BRANCH: ${{ github.base_ref || github.event.repository.default_branch }}
        EVENT_BASE_COMMIT: ${{ github.event.merge_group.base_sha || (github.event_name == 'push' && github.ref_name == github.event.repository.default_branch && github.event.before) || '' }}

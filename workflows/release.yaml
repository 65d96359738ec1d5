# yaml-language-server: $schema=../schema/workflow.json
name: Release
description: Test, have an agent write the changelog, and tag the release once a person agrees. Nothing is pushed.

inputs:
  version:
    description: Such as 1.4.0
  test:
    description: The command that runs the tests
    default: npm test

steps:
  - id: tests
    run: bash -c "$INPUT_TEST"
    retries: 1

  - id: commits
    after: []
    run: |
      last=$(git describe --tags --abbrev=0 2>/dev/null || true)
      git log --max-count=200 --no-merges --format='- %s' ${last:+"$last..HEAD"}

  - id: changelog
    prompt: |
      Add a section "## $INPUT_VERSION" at the top of CHANGELOG.md, and create the file if there is none.
      Say what has changed for users, and leave out the rest. Change no other file. The commits are:

      $STEP_COMMITS_OUTPUT
    check: grep -qxF "## $INPUT_VERSION" CHANGELOG.md
    retries: 1

  - id: confirm
    approve: Read CHANGELOG.md. Commit it and tag v$INPUT_VERSION?

  - id: tag
    # A step that is cut off runs again from its start, so each line is safe to repeat.
    run: |
      git add CHANGELOG.md
      git diff --cached --quiet -- CHANGELOG.md || git commit -qm "Release $INPUT_VERSION" -- CHANGELOG.md
      git tag --points-at HEAD | grep -qxF "v$INPUT_VERSION" || git tag "v$INPUT_VERSION"
    check: git cat-file -e "v$INPUT_VERSION:CHANGELOG.md"

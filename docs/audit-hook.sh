#!/bin/sh
# A Stop hook for Claude Code: audits the requirements that the uncommitted work touches, and hands each new breach to the agent.

# The agent is sent back once only, so that a finding that it cannot mend makes no loop.
grep -Eq '"stop_hook_active" *: *true' && exit 0

cd "${CLAUDE_PROJECT_DIR:-.}" || exit 1
report=$(npx --no -- intentbench audit --changed HEAD --suggest --reply all --fail-on breach --budget-usd 1 --yes "$@" 2>&1)
status=$?
[ "$status" -eq 0 ] && exit 0
printf '%s\n' "$report" >&2

# Exit 2 hands the text to the agent. Any other failure is shown to the user, and the agent stops.
case "$report" in *'--fail-on '*' is met by '*) exit 2 ;; *) exit 1 ;; esac

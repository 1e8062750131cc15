#!/usr/bin/env bash
# The check step of action.yml. Usage: action.sh PATH-TO-DRYFIT
set -euo pipefail

if [[ ! $DRYFIT_CHECK =~ ^(mcp|adapter|board)$ || ! $DRYFIT_FAIL_ON =~ ^(review-needed|incompatible)$ ]]; then
  echo "check must be mcp, adapter or board, and fail-on must be review-needed or incompatible." >&2
  exit 1
fi

# The format comes first, since the arguments may end in "-- COMMAND".
args=(check "$DRYFIT_CHECK" --format markdown)
while IFS= read -r line; do
  line=${line%$'\r'}
  if [[ -n $line ]]; then args+=("$line"); fi
done <<<"$DRYFIT_ARGS"

code=0
summary=$("$1" "${args[@]}") || code=$?
printf '%s\n' "$summary" >>"$GITHUB_STEP_SUMMARY"

# Names from a server must not be read as workflow commands.
pause="dryfit-$RANDOM$RANDOM$RANDOM$RANDOM"
printf '::stop-commands::%s\n%s\n::%s::\n' "$pause" "$summary" "$pause"

case $code in
  0) outcome=compatible ;;
  2) outcome=review-needed ;;
  3) outcome=incompatible ;;
  *) outcome=error ;;
esac
echo "outcome=$outcome" >>"$GITHUB_OUTPUT"

if [[ $outcome == review-needed && $DRYFIT_FAIL_ON == incompatible ]]; then exit 0; fi
exit "$code"

#!/usr/bin/env bash
# The check step of action.yml. Usage: action.sh PATH-TO-DRYFIT
set -euo pipefail

if [[ ! $DRYFIT_CHECK =~ ^(mcp|adapter|board)$ || ! $DRYFIT_FAIL_ON =~ ^(review-needed|incompatible)$ ]]; then
  echo "check must be mcp, adapter or board, and fail-on must be review-needed or incompatible." >&2
  exit 1
fi

# These flags come first, since the arguments may end in "-- COMMAND".
args=(check "$DRYFIT_CHECK" --format markdown --fail-on "$DRYFIT_FAIL_ON")
while IFS= read -r line; do
  line=${line%$'\r'}
  if [[ -n $line ]]; then args+=("$line"); fi
done <<<"$DRYFIT_ARGS"

code=0
summary=$("$1" "${args[@]}") || code=$?
printf '%s\n' "$summary" >>"$GITHUB_STEP_SUMMARY"

printf '%s\n' "$summary"

# Go's runtime also exits with 2 when it dies, so a verdict needs the heading that goes with its code.
case "$code ${summary%%$'\n'*}" in
  "0 "*" Compatible") outcome=compatible ;;
  [02]" "*" Review needed") outcome=review-needed ;;
  "3 "*" Incompatible") outcome=incompatible ;;
  *) outcome=error ;;
esac
echo "outcome=$outcome" >>"$GITHUB_OUTPUT"
exit "$code"

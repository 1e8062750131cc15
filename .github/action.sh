#!/usr/bin/env bash
# The check step of action.yml. Usage: action.sh PATH-TO-DRYFIT
set -euo pipefail

if [[ ! $DRYFIT_CHECK =~ ^(mcp|adapter|board)$ || ! $DRYFIT_FAIL_ON =~ ^(review-needed|incompatible|)$ ]]; then
  echo "check must be mcp, adapter or board, and fail-on must be review-needed or incompatible." >&2
  exit 1
fi

# One run prints the text and writes every other format.
folder=$(mktemp -d "$RUNNER_TEMP/dryfit-XXXXXX")
files=(markdown=summary.md json=report.json sarif=report.sarif junit=junit.xml html=report.html)

# Our flags come first, since the arguments may end in "-- COMMAND".
args=(check "$DRYFIT_CHECK")
for file in "${files[@]}"; do args+=("--output=${file%=*}=$folder/${file#*=}"); done
if [[ -n $DRYFIT_FAIL_ON ]]; then args+=("--fail-on=$DRYFIT_FAIL_ON"); fi
while IFS= read -r line; do
  line=${line%$'\r'}
  if [[ -n $line ]]; then args+=("$line"); fi
done <<<"$DRYFIT_ARGS"

code=0
"$1" "${args[@]}" || code=$?

heading=
if [[ -f $folder/summary.md ]]; then
  heading=$(head -n 1 "$folder/summary.md")
  # GitHub drops a summary of more than 1 MiB.
  head -c 1000000 "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"
fi

# Go's runtime also exits with 2 when it dies, so a verdict needs the heading that goes with its code.
case "$code $heading" in
  "0 "*" Compatible"*) outcome=compatible ;;
  [02]" "*" Review needed"*) outcome=review-needed ;;
  "3 "*" Incompatible"*) outcome=incompatible ;;
  *) outcome=error ;;
esac
echo "outcome=$outcome" >>"$GITHUB_OUTPUT"
for file in "${files[@]}"; do
  if [[ -f $folder/${file#*=} ]]; then echo "${file%=*}=$folder/${file#*=}" >>"$GITHUB_OUTPUT"; fi
done
exit "$code"

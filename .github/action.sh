#!/usr/bin/env bash
# The check step of action.yml. Usage: action.sh PATH-TO-DRYFIT
# It must work under the bash 3.2 of macOS.
set -euo pipefail

refuse() {
  echo "$1" >&2
  echo outcome=error >>"$GITHUB_OUTPUT"
  exit 1
}

# Our flags come first, since the arguments may end in "-- COMMAND".
case $DRYFIT_CHECK in
  mcp | adapter | board) args=(check "$DRYFIT_CHECK") ;;
  call) args=(call) ;;
  *) refuse "check must be mcp, adapter, board or call." ;;
esac
case $DRYFIT_FAIL_ON in
  "") ;;
  review-needed | incompatible) args+=("--fail-on=$DRYFIT_FAIL_ON") ;;
  *) refuse "fail-on must be review-needed or incompatible." ;;
esac

# One run prints the text and writes every other format.
folder=$(mktemp -d "$RUNNER_TEMP/dryfit-XXXXXX")
files=(markdown=summary.md json=report.json sarif=report.sarif junit=junit.xml html=report.html)
for file in "${files[@]}"; do args+=("--output=${file%=*}=$folder/${file#*=}"); done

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

#!/usr/bin/env bash
# The build step of action.yml. Usage: action-build.sh FOLDER
# It uses no actions/setup-go, whose PATH and GOTOOLCHAIN would last for the rest of the job.
set -euo pipefail

# GitHub's macOS runners have Go only in the tool cache.
go=
for cached in "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin/go; do
  if [[ -x $cached ]]; then go=$cached; fi
done
go=$(command -v go || echo "$go")
if [[ -z $go ]]; then
  echo "This runner has no Go to build dryfit with. Add actions/setup-go before this step." >&2
  exit 1
fi

# The job's settings are for its own code. Only those of its proxy apply here.
unset GOROOT GOOS GOARCH GOEXPERIMENT GO111MODULE
export CGO_ENABLED=0 GOFLAGS=-modcacherw GOTOOLCHAIN=auto GOWORK=off
export GOCACHE="$1/cache" GOMODCACHE="$1/modules"
"$go" build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$1/" ./cmd/dryfit

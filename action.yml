name: dryfit
description: Check an MCP server, a coding-agent adapter or a Common Room board.

inputs:
  check:
    description: What to check. One of mcp, adapter and board, or call to make the tool calls that you name.
    default: mcp
  args:
    description: The arguments of `dryfit check` or `dryfit call`, one a line. Each line is passed as it is, and no shell reads it.
    required: true
  fail-on:
    description: The best outcome that fails the step. One of review-needed and incompatible. The default is the policy file's, or else review-needed.
    default: ""

outputs:
  outcome:
    description: One of compatible, review-needed, incompatible and error.
    value: ${{ steps.check.outputs.outcome }}
  json:
    description: The path of the JSON report, unless the check could not be run.
    value: ${{ steps.check.outputs.json }}
  sarif:
    description: The path of the SARIF log, unless the check could not be run.
    value: ${{ steps.check.outputs.sarif }}
  junit:
    description: The path of the JUnit report, unless the check could not be run.
    value: ${{ steps.check.outputs.junit }}
  html:
    description: The path of the HTML report, unless the check could not be run.
    value: ${{ steps.check.outputs.html }}
  markdown:
    description: The path of the Markdown summary, unless the check could not be run.
    value: ${{ steps.check.outputs.markdown }}

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action-build.sh" "$RUNNER_TEMP/dryfit-action"
    # Inputs travel as environment variables, so they never become part of a script.
    - id: check
      shell: bash
      env:
        DRYFIT_CHECK: ${{ inputs.check }}
        DRYFIT_ARGS: ${{ inputs.args }}
        DRYFIT_FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" "$RUNNER_TEMP/dryfit-action/dryfit"

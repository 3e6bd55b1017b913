name: ralphloop
description: Keep a coding agent working until a condition holds, or until a backlog is drained
branding:
  icon: repeat
  color: green

inputs:
  command:
    description: "`run` for one loop, or `drain` for the ready beads epics"
    default: run
  prompt:
    description: The task and its condition, in plain words. For a drain, instructions that go with every epic
  verify:
    description: A shell command that must succeed
  max-iterations:
    description: The most rounds
  max-time:
    description: The time budget, such as 90m
  max-tokens:
    description: The token budget, such as 500k
  max-dollars:
    description: The budget in dollars
  host:
    description: "`claude`, `codex` or `gemini`. An earlier step must install it"
  agent:
    description: A shell command to run in place of a host. It takes the prompt on stdin
  flags:
    description: More arguments for ralphloop, one on each line
  client-flags:
    description: Arguments for the host's client, one on each line
  accept:
    description: The endings with which the step succeeds, separated by spaces or commas
    default: proven
  report:
    description: Where to write the report. By default it goes in the runner's temporary folder
  working-directory:
    description: The project's folder
    default: .

outputs:
  ending:
    description: "`proven`, `claimed`, `limit`, `stalled`, `blocked`, `cancelled`, `error` or `paused`"
    value: ${{ steps.loop.outputs.ending }}
  exit-code:
    description: The exit code of ralphloop
    value: ${{ steps.loop.outputs.exit-code }}
  report:
    description: The path of the report, or nothing if none could be written
    value: ${{ steps.loop.outputs.report }}

runs:
  using: composite
  steps:
    # Inputs reach the script only as variables, so that none is ever read as code.
    - id: loop
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/packaging/action/run.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PROMPT: ${{ inputs.prompt }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_MAX_ITERATIONS: ${{ inputs.max-iterations }}
        INPUT_MAX_TIME: ${{ inputs.max-time }}
        INPUT_MAX_TOKENS: ${{ inputs.max-tokens }}
        INPUT_MAX_DOLLARS: ${{ inputs.max-dollars }}
        INPUT_HOST: ${{ inputs.host }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_FLAGS: ${{ inputs.flags }}
        INPUT_CLIENT_FLAGS: ${{ inputs.client-flags }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}

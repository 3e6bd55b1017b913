#!/usr/bin/env bash
# The one step of action.yml, whose inputs are in the INPUT_ variables.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d "$RUNNER_TEMP/ralphloop.XXXXXX")

output() {
  printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# `refuse` takes only our own words: the runner reads this line as a command.
refuse() {
  output ending error
  echo "::error title=ralphloop::$1"
  exit 1
}

# A release of the action has a program ready; any other commit is built.
get_program() {
  local release=$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-}/releases/download/${ACTION_REF:-}
  if [[ ${ACTION_REF:-} != v*.*.* ]] ||
    ! RALPHLOOP_DOWNLOAD_URL=$release RALPHLOOP_INSTALL_DIR=$scratch/bin sh "$here/../install.sh"; then
    cargo install --locked --path "$here/../.." --root "$scratch"
  fi && PATH=$scratch/bin:$PATH
}

add_flag() {
  [[ -z $2 ]] || arguments+=("--$1=$2")
}

add_lines() {
  local line
  while IFS= read -r line; do
    line=${line%$'\r'}
    [[ -z $line ]] || arguments+=("$line")
  done <<<"$1"
}

type -P jq >/dev/null || refuse "The runner needs jq."
[[ $INPUT_REPORT != *[$'\r\n']* ]] || refuse "The input report must be one line."
cd -- "$INPUT_WORKING_DIRECTORY" 2>/dev/null || refuse "The input working-directory names no folder."
arguments=("$INPUT_COMMAND" --json)
case $INPUT_COMMAND in
run)
  printf '%s' "$INPUT_PROMPT" >"$scratch/prompt.md"
  [[ -z $INPUT_PROMPT ]] || add_flag prompt-file "$scratch/prompt.md"
  ;;
# After a line break, no text can pass for a flag.
drain) [[ -z $INPUT_PROMPT ]] || arguments+=($'\n'"$INPUT_PROMPT") ;;
*) refuse "The input command must be run or drain." ;;
esac
add_flag verify "$INPUT_VERIFY"
add_flag max-iterations "$INPUT_MAX_ITERATIONS"
add_flag max-time "$INPUT_MAX_TIME"
add_flag max-tokens "$INPUT_MAX_TOKENS"
add_flag max-dollars "$INPUT_MAX_DOLLARS"
add_flag host "$INPUT_HOST"
add_flag agent "$INPUT_AGENT"
add_lines "$INPUT_FLAGS"
[[ -z $INPUT_CLIENT_FLAGS ]] || add_lines $'--\n'"$INPUT_CLIENT_FLAGS"
type -P ralphloop >/dev/null || get_program || refuse "ralphloop could be neither downloaded nor built."

# Nothing that the agent or a check prints may pass for a command to the runner.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
code=0
ralphloop "${arguments[@]}" 2>&1 </dev/null | tee "$scratch/events" || code=$?
report=${INPUT_REPORT:-$scratch/report.html}
[[ $report == /* ]] || report=$PWD/$report
{ mkdir -p -- "$(dirname "$report")" && ralphloop report "--output=$report"; } 2>&1 || report=
echo "::$token::"

endings=([0]=proven [3]=claimed [4]=limit [5]=stalled [6]=blocked [7]=cancelled [8]=paused [129]=paused [130]=paused [143]=paused)
ending=${endings[code]:-error}
output ending "$ending"
output exit-code "$code"
output report "$report"
jq --raw-input --raw-output --null-input --arg ending "$ending" --from-file "$here/summary.jq" \
  "$scratch/events" >>"$GITHUB_STEP_SUMMARY"
if [[ " ${INPUT_ACCEPT//[![:alpha:]]/ } " != *" $ending "* ]]; then
  echo "::error title=ralphloop::The ending is $ending."
  exit 1
fi

#!/usr/bin/env bash
# Installs the programs that the tests and linters need, outside the checkout, and prints their folder.
# Needs npm, and one of micromamba, mamba and conda. RALPHLOOP_TEST_TOOLS chooses another folder.
set -euo pipefail

tools=${RALPHLOOP_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ralphloop-test-tools}
mkdir -p "$tools/bin"
tools=$(cd "$tools" && pwd)

first_of() {
  local name
  for name; do
    command -v "$name" && return
  done
  echo "tests/tools.sh needs one of these on PATH: $*" >&2
  return 1
}

from_npm() {
  local npm
  npm=$(first_of npm)
  "$npm" install --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error "${@:2}"
}

from_conda() {
  local conda
  conda=$(first_of micromamba mamba conda)
  "$conda" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# provide FOLDER INSTALLER PACKAGE...: installs afresh unless the folder has just these packages.
provide() {
  local dir=$tools/$1 installer=$2
  shift 2
  if [[ ! -f $dir/.packages || $(<"$dir/.packages") != "$*" ]]; then
    echo "Installing $*" >&2
    rm -rf "${dir:?}"
    "$installer" "$dir" "$@" >&2
    echo "$*" >"$dir/.packages"
  fi
}

expose() {
  local program
  for program; do
    [[ -x $program ]] || { echo "$program was not installed" >&2 && return 1; }
    [[ $tools/bin/${program##*/} -ef $program ]] || ln -sf "$program" "$tools/bin/"
  done
}

provide node from_npm @anthropic-ai/claude-code@2.1.358 markdownlint-cli@0.45.0
provide small from_conda actionlint=1.7 shellcheck tmux jq pytest
provide beads from_conda beads=0.62.0
provide mysql from_conda mysql-server=9 mysql-client=9

# The client's own program is in the package for this platform.
clients=("$tools"/node/node_modules/@anthropic-ai/claude-code-*/claude)
expose "${clients[0]}" "$tools/node/node_modules/.bin/markdownlint" \
  "$tools"/small/bin/{actionlint,shellcheck,tmux,jq,pytest} "$tools/beads/bin/bd" "$tools"/mysql/bin/{mysqld,mysql}
echo "$tools"

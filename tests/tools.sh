#!/usr/bin/env bash
# Installs the programs that the tests and linters need, outside the checkout, and prints their folder.
# The client and markdownlint come from npm. The rest come from micromamba, mamba or conda, or else from PATH.
# What cannot be had is listed in the folder's file `missing`. RALPHLOOP_TEST_TOOLS chooses another folder.
set -euo pipefail

tools=${RALPHLOOP_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ralphloop-test-tools}
mkdir -p "$tools/bin"
tools=$(cd "$tools" && pwd)
missing=()

from_npm() {
  type -P npm >/dev/null &&
    npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error "${@:2}"
}

from_conda() {
  local conda
  conda=$(type -P micromamba || type -P mamba || type -P conda) &&
    "$conda" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

# provide FOLDER INSTALLER PACKAGE...: installs afresh unless the folder has just these packages.
provide() {
  local dir=$tools/$1 installer=$2
  shift 2
  if [[ ! -f $dir/.packages || $(<"$dir/.packages") != "$*" ]]; then
    echo "Installing $*" >&2
    rm -rf "${dir:?}"
    if "$installer" "$dir" "$@" >&2; then
      echo "$*" >"$dir/.packages"
    else
      echo "  That could not be done with ${installer#from_}." >&2
    fi
  fi
}

# Links each program into bin/. One that was not installed is taken from PATH, except for the pinned clients.
expose() {
  local program name
  for program; do
    name=${program##*/}
    [[ -x $program || $name =~ ^(claude|codex|gemini)$ ]] || program=$(PATH=$PATH:/usr/sbin type -P "$name") || true
    if [[ ! -x $program ]]; then
      missing+=("$name")
    elif [[ ! $tools/bin/$name -ef $program ]]; then
      ln -sf "$program" "$tools/bin/"
    fi
  done
}

provide node from_npm @anthropic-ai/claude-code@2.1.358 markdownlint-cli@0.45.0 prettier@3.10.3 oxlint@1.99.0
provide hosts from_npm @openai/codex@0.177.3 @google/gemini-cli@0.72.0
provide small from_conda actionlint=1.7 shellcheck tmux jq pytest
provide act from_conda act=0.2.87
provide goals from_conda gh pytest pytest-cov
provide beads from_conda beads=0.62.0
provide mysql from_conda mysql-server=9 mysql-client=9
# These are slow to install, so they come only with `tests/run-all.sh --all-ecosystems`.
if [[ ${1-} == --all-ecosystems ]]; then
  provide ecosystems from_conda go-nocgo cmake deno bun go-task just elixir django tox nox hatch
  provide js-runners from_npm jest@29 vitest@3 mocha@11 ava@6 @playwright/test@1
  provide builders from_conda gradle=9 dotnet-sdk=10 cargo-nextest
fi

# The client's own program is in the package for this platform.
clients=("$tools"/node/node_modules/@anthropic-ai/claude-code-*/claude)
expose "${clients[0]}" "$tools"/node/node_modules/.bin/{markdownlint,prettier,oxlint} "$tools/act/bin/act" \
  "$tools"/hosts/node_modules/.bin/{codex,gemini} node "$tools/goals/bin/gh" \
  "$tools"/small/bin/{actionlint,shellcheck,tmux,jq,pytest} "$tools/beads/bin/bd" "$tools"/mysql/bin/{mysqld,mysql}

rm -f "$tools/missing"
if ((${#missing[@]})); then
  tee "$tools/missing" >&2 <<END
Missing: ${missing[*]}. The tests and linters that need these will fail.
Put npm and one of micromamba, mamba and conda on PATH, and run this again.
END
fi
echo "$tools"

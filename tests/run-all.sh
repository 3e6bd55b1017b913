#!/usr/bin/env bash
# Installs what the tests need, then runs every linter and every test. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

RALPHLOOP_TEST_TOOLS=$(tests/tools.sh)
export RALPHLOOP_TEST_TOOLS PATH="$RALPHLOOP_TEST_TOOLS/bin:$PATH"

failed=()
step() {
  echo "== $1"
  "${@:2}" || failed+=("$1")
}

# With only loopback, nothing that a test starts can reach a real service.
isolated() {
  local flags
  for flags in -n -rn; do
    if unshare "$flags" ip link set lo up 2>/dev/null; then
      unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
      return
    fi
  done
  echo "No private network can be made here; the tests use this machine's loopback."
  "$@"
}

tests() {
  cargo test --locked --no-run && isolated cargo test --frozen --no-fail-fast "$@"
}

step rustfmt cargo fmt --check
step clippy cargo clippy --locked --all-targets -- -D warnings
step shellcheck find . \( -name target -o -name fixtures -o -name .git \) -prune -o \
  \( -name '*.sh' -o -path ./.ci/run \) -exec shellcheck {} +
step markdownlint markdownlint .
if [[ -d .github/workflows ]]; then
  step actionlint actionlint
fi
step tests tests "$@"

if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi
echo "All passed."

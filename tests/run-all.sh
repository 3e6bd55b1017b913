#!/usr/bin/env bash
# Installs what the tests need, then runs every linter and every test. Arguments go to `cargo test`.
# A first argument of --all-ecosystems adds the tests on tools that are slow to install; see docs/projects.md.
set -euo pipefail
cd "$(dirname "$0")/.."

for program in cargo git; do
  type -P "$program" >/dev/null || { echo "tests/run-all.sh needs $program on PATH." >&2 && exit 1; }
done
# A minimal Rust toolchain has neither.
if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
  rustup component add rustfmt clippy || true
fi

ecosystems=
if [[ ${1-} == --all-ecosystems ]]; then
  ecosystems=$1
  shift
fi
RALPHLOOP_TEST_TOOLS=$(tests/tools.sh "$ecosystems")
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
  # The packaging tests run offline, and need the crates of every platform.
  cargo fetch --locked && cargo test --locked --no-run && isolated cargo test --frozen --no-fail-fast "$@"
}

step rustfmt cargo fmt --check
step "rustfmt of fuzz/" rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
step clippy cargo clippy --locked --all-targets -- -D warnings
step shellcheck find . \( -name target -o -name fixtures -o -name .git \) -prune -o \
  \( -name '*.sh' -o -path ./.ci/run -o -path ./bin/ralphloop \) -exec shellcheck {} +
step oxlint oxlint --deny-warnings packaging
step css prettier --check src/display/report/page.css
step markdownlint markdownlint .
step actionlint actionlint .github/workflows/*.yml
step tests tests "$@"
[[ -z $ecosystems ]] || step ecosystems tests --test e2e projects::ecosystems -- --ignored

if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  [[ ! -f $RALPHLOOP_TEST_TOOLS/missing ]] || cat "$RALPHLOOP_TEST_TOOLS/missing" >&2
  exit 1
fi
echo "All passed."

#!/usr/bin/env bash
# archive.sh PROGRAM TARGET FOLDER: packs a built program under the name that the installer and cargo-binstall expect.
set -euo pipefail

program=${1:?the built program} target=${2:?its Rust target} out=${3:?a folder for the archive}
root=$(cd "$(dirname "$0")/.." && pwd)
version=$(jq -j .version "$root/.claude-plugin/plugin.json")

mkdir -p "$out"
tar cf - -C "$(dirname "$program")" "$(basename "$program")" -C "$root" LICENSE README.md |
  gzip >"$out/ralphloop-v$version-$target.tar.gz"

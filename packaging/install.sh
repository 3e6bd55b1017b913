#!/bin/sh
# Downloads the program for this machine from a release, checks it, and puts it in ~/.local/bin.
# RALPHLOOP_INSTALL_DIR chooses another folder, and RALPHLOOP_DOWNLOAD_URL another source.
set -eu

fail() {
  echo "ralphloop: $1" >&2
  exit 1
}

target() {
  case $(uname -m) in
  x86_64 | amd64) cpu=x86_64 ;;
  aarch64 | arm64) cpu=aarch64 ;;
  *) cpu=$(uname -m) ;;
  esac
  case $(uname -s) in
  Linux) echo "$cpu-unknown-linux-gnu" ;;
  Darwin) echo "$cpu-apple-darwin" ;;
  MINGW* | MSYS* | CYGWIN*) echo "$cpu-pc-windows-msvc" ;;
  *) echo "$cpu-$(uname -s)" ;;
  esac
}

download() {
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --output "$scratch/$1" "$source/$1"
  else
    wget -q -O "$scratch/$1" "$source/$1"
  fi || fail "cannot download $source/$1"
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Nothing runs before the last line, so a download of this script that was cut short does nothing.
main() {
  # The release fills this in.
  source=
  source=${RALPHLOOP_DOWNLOAD_URL:-$source}
  [ -n "$source" ] || fail "this copy belongs to no release; set RALPHLOOP_DOWNLOAD_URL"
  folder=${RALPHLOOP_INSTALL_DIR:-$HOME/.local/bin}
  mkdir -p "$folder"
  # Beside the program, so that a running one is replaced in one step.
  scratch=$(mktemp -d "$folder/.ralphloop.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT

  download SHA256SUMS
  row=$(grep -m 1 -e "-$(target)\.tar\.gz\$" "$scratch/SHA256SUMS") ||
    fail "the release has no program for $(target); build it with cargo"
  archive=${row##*[ */]}
  download "$archive"
  [ "$(checksum <"$scratch/$archive")" = "${row%% *}" ] || fail "$archive is damaged: its checksum differs"
  (cd "$scratch" && tar xzf "$archive")
  program=ralphloop
  [ ! -f "$scratch/ralphloop.exe" ] || program=ralphloop.exe
  version=$("$scratch/$program" --version) || fail "the program does not run on this machine"
  mv -f "$scratch/$program" "$folder/$program"

  echo "$version is in $folder."
  case :$PATH: in
  *:"$folder":*) echo "Now run: ralphloop install" ;;
  *) echo "Add that folder to PATH, then run: ralphloop install" ;;
  esac
}

main

#!/usr/bin/env bash
# release.sh FOLDER REPOSITORY_URL: makes the rest of a release from the archives in FOLDER. It publishes nothing.
#   SHA256SUMS, install.sh             the shell installer
#   npm/ralphloop-OS-CPU-VERSION.tgz   the program for one platform, which is also a whole plugin
#   npm/ralphloop-VERSION.tgz          the `ralphloop` command, which starts the right one of those
#   npm/marketplace-OS-CPU.json        a marketplace whose plugin is that package
set -euo pipefail

out=$(cd "${1:?the folder with the archives}" && pwd) repository=${2:?the address of the repository}
root=$(cd "$(dirname "$0")/.." && pwd)
manifest=$root/.claude-plugin/plugin.json
version=$(jq -r .version "$manifest")
[[ $repository =~ ^[[:alnum:]:/._~-]+$ ]] || { echo "$repository is not a plain address." >&2 && exit 1; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

platform() {
  case $1 in
  *-x86_64-unknown-linux-*) echo linux-x64 ;;
  *-aarch64-unknown-linux-*) echo linux-arm64 ;;
  *-x86_64-apple-darwin.*) echo darwin-x64 ;;
  *-aarch64-apple-darwin.*) echo darwin-arm64 ;;
  *-x86_64-pc-windows-*) echo win32-x64 ;;
  *) echo "No npm platform is known for $1." >&2 && return 1 ;;
  esac
}

# pack NAME FIELDS: packs the scratch folder NAME, with these fields in its package.json.
pack() {
  jq --arg name "$1" --argjson fields "$2" --arg url "git+$repository.git" \
    '{name: $name, version, description, license, repository: {type: "git", url: $url}} + $fields' \
    "$manifest" >"$scratch/$1/package.json"
  cp "$root/LICENSE" "$root/README.md" "$scratch/$1"
  (cd "$scratch/$1" && npm pack --silent --pack-destination "$out/npm")
}

cd "$out"
archives=(ralphloop-v"$version"-*.tar.gz)
sha256sum -- "${archives[@]}" >SHA256SUMS
sed "s|^  source=\$|  source=$repository/releases/download/v$version|" "$root/packaging/install.sh" >install.sh

mkdir -p npm "$scratch/ralphloop"
packages={}
for archive in "${archives[@]}"; do
  platform=$(platform "$archive")
  name=ralphloop-$platform
  mkdir -p "$scratch/$name"/{bin,.claude-plugin}
  tar xzf "$archive" -C "$scratch/$name/bin" --exclude LICENSE --exclude README.md
  cp -R "$root/commands" "$root/hooks" "$scratch/$name"
  cp "$manifest" "$scratch/$name/.claude-plugin"
  pack "$name" "{\"os\": [\"${platform%-*}\"], \"cpu\": [\"${platform#*-}\"], \"preferUnplugged\": true}"
  jq --arg name "$name" --arg version "$version" \
    '.plugins[0].source = {source: "npm", package: $name, version: $version}' \
    "$root/.claude-plugin/marketplace.json" >"npm/marketplace-$platform.json"
  packages=$(jq --arg name "$name" --arg version "$version" '.[$name] = $version' <<<"$packages")
done
cp "$root/packaging/npm/ralphloop.js" "$scratch/ralphloop"
pack ralphloop "{\"bin\": {\"ralphloop\": \"ralphloop.js\"}, \"optionalDependencies\": $packages}"

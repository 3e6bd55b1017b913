name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: -C target-feature=+crt-static -C relocation-model=static }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: -C target-feature=+crt-static -C relocation-model=static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      # With --target, the flags do not reach procedural macros, which cannot be static.
      - run: cargo install --locked --path . --target "$TARGET" --root built
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - name: Check that it is static
        if: runner.os == 'Linux'
        run: file built/bin/ralphloop | grep -E 'static(ally|-pie) linked'
      - name: Check the version, and take a loop through the installed hook
        run: |
          test "$(built/bin/ralphloop --version)" = "ralphloop ${GITHUB_REF_NAME#v}"
          built/bin/ralphloop install
        env:
          CLAUDE_CONFIG_DIR: ${{ runner.temp }}/claude
      - name: Pack
        run: packaging/archive.sh built/bin/ralphloop* "$TARGET" .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ralphloop-*.tar.gz
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      HAS_NPM_TOKEN: ${{ secrets.NPM_TOKEN != '' }}
      HAS_CARGO_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
          path: target/dist
      - run: packaging/release.sh target/dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Release the archives and the installer
        working-directory: target/dist
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *.tar.gz SHA256SUMS install.sh npm/*.tgz
      # What names a package goes out only after that package.
      - name: Publish to npm
        if: env.HAS_NPM_TOKEN == 'true'
        working-directory: target/dist/npm
        run: |
          for package in ./ralphloop-[a-z]*.tgz ./ralphloop-[0-9]*.tgz; do npm publish "$package"; done
          gh release upload "$GITHUB_REF_NAME" -- marketplace-*.json
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
      - name: Publish the crate, with the address that cargo-binstall needs
        if: env.HAS_CARGO_TOKEN == 'true'
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          grep -q '^repository = ' Cargo.toml ||
            sed -i "/^license = /a repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" Cargo.toml
          cargo publish --locked --allow-dirty
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}

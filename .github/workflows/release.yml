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
        run: |
          cp LICENSE README.md built/bin
          cd built/bin
          tar czf "../../ralphloop-$GITHUB_REF_NAME-$TARGET.tar.gz" -- *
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
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

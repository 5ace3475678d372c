name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # `rust-version` in Cargo.toml. Lints and instruction counts change with the compiler.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        part: [all, packages]
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Download the treebanks, without which the accuracy tests are skipped
        if: matrix.part == 'all'
        run: |
          for name in en_ewt cs_cltt la_perseus UD_Portuguese-Bosque; do
            tools/get-treebank "$name" "$RUNNER_TEMP/treebanks"
          done
          echo "SPRIG_TREEBANKS=$RUNNER_TEMP/treebanks" >>"$GITHUB_ENV"
      - run: tools/test ${{ matrix.part }}

  trainer:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    env:
      RUSTUP_TOOLCHAIN: stable
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo build --release --locked
      - name: Parse with a stored model, which must give the same bytes everywhere
        working-directory: tests/fixtures/format-1
        run: |
          ../../../target/release/trainer parse --confidence --model compact-int8.sprig input.txt |
            cmp - compact-int8.conllu
      - uses: actions/upload-artifact@v4
        with:
          name: trainer-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            target/release/trainer
            target/release/trainer.exe
            LICENSE-*
            models/README.md

  wheel:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      # The wheel's licence files are links, which Git on Windows would write as their targets' names.
      - run: git config --global core.symlinks true && git config --global core.autocrlf false
      - uses: actions/checkout@v4
      # The oldest that the wheel serves.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: auto
          working-directory: bindings/python
          args: --profile wheel --locked --out ../../dist
      - run: pip install dist/*.whl "$(grep ^pytest tools/requirements.txt)"
      - run: pytest -q -rs bindings/python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: dist/*.whl

  c-library:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        target:
          - thumbv6m-none-eabi
          - thumbv7em-none-eabi
          - thumbv7em-none-eabihf
          - thumbv8m.main-none-eabi
          - thumbv8m.main-none-eabihf
          - riscv32imac-unknown-none-elf
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - run: cargo build --release --locked --target ${{ matrix.target }}
        working-directory: bindings/c
      - uses: actions/upload-artifact@v4
        with:
          name: libsprig-${{ matrix.target }}
          if-no-files-found: error
          path: |
            bindings/c/target/${{ matrix.target }}/release/libsprig.a
            bindings/c/include/sprig.h
            LICENSE-*

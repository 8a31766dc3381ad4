name: cairn
description: Replays a game's logs, compares the game with its base branch, and fuzzes it for loot bugs.
inputs:
  exec:
    description: The command that starts the game.
    required: true
  against:
    description: The command that starts the base branch's game. Without it, nothing is compared.
    default: ""
  replays:
    description: The folder of logs to replay. If it is "", none are.
    default: replays
  require:
    description: The checks that the replay must have made.
    default: loot,invariants
  seconds:
    description: For each campaign.
    default: "120"
  flags:
    description: More flags for each campaign, parted by spaces.
    default: ""
  archive:
    description: The path of cairn's archive. Without it, cairn is built, which takes some minutes.
    default: ""
  name:
    description: Of the cache and the uploaded reports. Give each use in a workflow its own.
    default: cairn

runs:
  using: composite
  steps:
    - name: Install cairn
      id: install
      shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
      run: |
        if [[ $ARCHIVE ]]; then
          mkdir -p "$RUNNER_TEMP/cairn"
          tar -xzf "$ARCHIVE" -C "$RUNNER_TEMP/cairn" --strip-components 1
          echo "$RUNNER_TEMP/cairn/bin" >> "$GITHUB_PATH"
        else
          "$GITHUB_ACTION_PATH/ci/build"
          echo "$GITHUB_ACTION_PATH/build" >> "$GITHUB_PATH"
        fi
    - uses: actions/cache/restore@v4
      with:
        path: kept
        key: ${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-
    - name: Replay the corpus
      if: ${{ inputs.replays != '' }}
      shell: bash
      env:
        GAME: ${{ inputs.exec }}
        REPLAYS: ${{ inputs.replays }}
        REQUIRE: ${{ inputs.require }}
      run: |
        cairn replay "$REPLAYS" --exec "$GAME" --require "$REQUIRE" --junit replay.xml
    - name: Compare with the base branch
      if: ${{ !cancelled() && steps.install.outcome == 'success' && inputs.against != '' }}
      shell: bash
      env:
        GAME: ${{ inputs.exec }}
        OTHER_BUILD: ${{ inputs.against }}
        FUZZ_SECONDS: ${{ inputs.seconds }}
        FLAGS: ${{ inputs.flags }}
      run: |
        read -ra flags <<< "$FLAGS"
        trap '[[ ! -e against.md ]] || cat against.md >> "$GITHUB_STEP_SUMMARY"' EXIT
        cairn fuzz --exec "$GAME" --against "$OTHER_BUILD" --time "$FUZZ_SECONDS" --markdown against.md "${flags[@]}"
    - name: Fuzz
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        GAME: ${{ inputs.exec }}
        FUZZ_SECONDS: ${{ inputs.seconds }}
        FLAGS: ${{ inputs.flags }}
      run: |
        read -ra flags <<< "$FLAGS"
        cairn fuzz --exec "$GAME" --keep kept --time "$FUZZ_SECONDS" --junit fuzz.xml --html fuzz.html "${flags[@]}"
    - name: Keep what the fuzzer has reached
      if: ${{ !cancelled() }}
      uses: actions/cache/save@v4
      with:
        path: kept
        key: ${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
    - name: Keep the reports and the failing logs
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: |
          replay.xml
          fuzz.xml
          fuzz.html
          findings/

# For a game's own repository, as .github/workflows/loot.yml. It assumes that the repository holds
# replays/, cairn's Debian package in tools/, and a Go game that speaks cairn's protocol.
name: loot
on: [push, pull_request]

jobs:
  replay-and-fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Install cairn, and build the game
        run: |
          apt-get update
          apt-get install -y ./tools/cairn_*.deb golang-go
          go build -buildvcs=false -o game .
      - name: Replay the corpus
        run: cairn replay replays --exec ./game --require state,invariants --junit replay.xml
      - name: Fuzz
        if: ${{ !cancelled() }}
        run: cairn fuzz --exec ./game --time 120 --require situations --junit fuzz.xml
      - name: Keep the reports and the failing logs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: cairn
          path: |
            *.xml
            findings/

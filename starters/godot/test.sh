#!/bin/sh
# Replays the logs in replays/.
if [ -z "$(find replays -name '*.cairn' 2>/dev/null)" ]; then
  echo "skipped: replays/ has no log yet. cairn accept puts a mended finding there."
else
  cairn replay replays --exec 'godot --headless --no-header --script adapter.gd'
fi

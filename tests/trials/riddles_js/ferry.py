"""Starts ferry.mjs, since the catalogue knows each game by a Python file."""
import os
import sys
from pathlib import Path

os.execvp("node", ["node", str(Path(__file__).with_suffix(".mjs")), *sys.argv[1:]])

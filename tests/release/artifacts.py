"""What packaging/release has made."""
from pathlib import Path

from languages import ROOT

RELEASE = ROOT / "build-release"


def artifact(pattern: str) -> Path:
    [only] = RELEASE.glob(pattern)
    return only

"""Each log in replays/ must still play as it did."""
from pathlib import Path

import pytest

from cairn_adapter.testing import replay


def test_replays(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(Path(__file__).parent)
    if not any(Path("replays").rglob("*.cairn")):
        pytest.skip("replays/ has no log yet: mend a finding, and run `cairn accept findings`")
    replay("replays", "python3 adapter.py")

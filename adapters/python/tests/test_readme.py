"""tests/adapters runs the sections that all libraries' manuals share. This runs the rest."""
import re
from pathlib import Path

from programs import START, act, fault, names, replies, step


def test_the_vault_loses_nothing_to_a_failed_write() -> None:
    readme = (Path(__file__).parents[1] / "README.md").read_text()
    program, = re.findall(r"`vault.py`:\n\n```python\n(.*?)```", readme, re.DOTALL)
    _, failed, given = replies(program, START, step(act("give"), faults=[fault("fail", 2)]),
                               step(act("give")))
    assert names(failed) == ["failed"] and "holdings_changed" not in failed
    assert [goods[0]["count"] for goods in given["holdings_changed"].values()] == [8, 10]

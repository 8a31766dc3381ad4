"""Restarts, failed calls and races, in each library's bank."""
import json
import shlex
from pathlib import Path

import pytest
from languages import Language, cairn

PROPERTIES = "all_or_nothing,nothing_gained_by_restart,nothing_lost_by_restart"


def fuzz(code: int, language: Language, folder: Path, flags: str, *more: str) -> str:
    return cairn(code, "fuzz", "--seed", "1", "--jobs", "1", "--first", "--out", folder, "--exec",
                 f"{shlex.join(language.bank)} {flags}", *more)


def test_a_sound_bank_raises_no_alarm(language: Language, tmp_path: Path) -> None:
    fuzz(0, language, tmp_path, "", "--runs", "120", "--require", PROPERTIES)


@pytest.mark.parametrize("bug", ["split", "race", "retry"])
def test_a_bug_is_found_and_becomes_a_test(language: Language, bug: str, tmp_path: Path) -> None:
    if (language.name, bug) == ("c", "race"):
        pytest.skip("C has no holds")
    report = fuzz(1, language, tmp_path / "found", f"--bug {bug}", "--runs", "2000", "--json",
                  "--strategies=-determinism")
    [failure] = json.loads(report)["failures"]
    assert failure["actions"] <= 4
    assert (failure["property"] == "all_or_nothing") == (bug != "race")
    assert "ank." in json.dumps(failure["lines"])
    bank = shlex.join(language.bank)
    cairn(0, "accept", tmp_path / "found", "--to", tmp_path / "tests", "--exec", bank)
    cairn(1, "replay", tmp_path / "tests", "--exec", f"{bank} --bug {bug}")


def test_what_only_paid_for_a_large_amount_is_shrunk_away(language: Language,
                                                          tmp_path: Path) -> None:
    if language.name != "python":
        pytest.skip("the script numbers the calls of Python's bank")
    deeds: list[tuple[int, int, str, dict[str, int]]] = [
        (0, 1, "earn", {}), (1, 1, "earn", {}), (2, 1, "transfer", {"to": 2, "amount": 50}),
        (2, 0, "@hold", {"call": 1, "after": 1}), (3, 2, "transfer", {"to": 1, "amount": 40}),
        (4, 0, "@release", {"which": 0})]
    script = "".join(json.dumps({"tick": tick, "player": player, "do": verb, **more}) + "\n"
                     for tick, player, verb, more in deeds)
    bank, log = f"{shlex.join(language.bank)} --bug race", tmp_path / "long.cairn"
    cairn(0, "record", "--seed", "1", "--script", "-", "-o", log, "--exec", bank, stdin=script)
    shrunk = cairn(0, "shrink", log, "-o", tmp_path / "short.cairn", "--json", "--exec", bank)
    assert json.loads(shrunk)["actions"] == 4


def test_a_restart_kills_a_fresh_process(language: Language, tmp_path: Path) -> None:
    script = '{"tick":0,"player":1,"do":"earn"}\n{"tick":1,"player":0,"do":"@restart"}\n'
    for code, flags in ((0, "--fresh"), (1, "--fresh --bug buffered")):
        bank, log = f"{shlex.join(language.bank)} {flags}", tmp_path / f"{code}.cairn"
        cairn(0, "record", "--seed", "1", "--script", "-", "-o", log, "--exec", bank, stdin=script)
        assert "nothing_lost_by_restart" in cairn(code, "replay", log, "--checks", "--exec", bank)

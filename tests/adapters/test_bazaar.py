"""One game in five languages, under cairn itself."""
import json
import random
import shlex
from pathlib import Path

import pytest
from languages import ADAPTERS, LANGUAGES, Json, Language, cairn, from_lines, run, to_lines


def bazaar(language: Language, *flags: str) -> str:
    return shlex.join([*language.bazaar, *flags])


@pytest.fixture(scope="module")
def logs(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """One from each language, each with its own seed."""
    folder = tmp_path_factory.mktemp("logs")
    for seed, each in enumerate(LANGUAGES, 2**64 - len(LANGUAGES)):
        cairn(0, "record", "--exec", bazaar(each), "--seed", str(seed), "--bots", "4",
              "-o", folder / f"{each.name}.cairn")
    return folder


def test_the_adapter_is_short(language: Language) -> None:
    adapter = ADAPTERS / language.name / "examples/bazaar" / language.bazaar_adapter
    assert len(adapter.read_text().splitlines()) < (100 if language.name == "c" else 60)


def test_it_conforms(language: Language) -> None:
    cairn(0, "conform", "--exec", bazaar(language))


def test_logs_of_every_language_replay(language: Language, logs: Path) -> None:
    report = cairn(0, "replay", logs, "--exec", bazaar(language), "--jobs", "1")
    assert report.count("match, 300 ticks") == len(LANGUAGES), report


def test_its_own_log_passes_the_deep_checks(language: Language, logs: Path) -> None:
    cairn(0, "replay", logs / f"{language.name}.cairn", "--exec", bazaar(language), "--deep",
          "--require", "state,invariants,restore")


def test_other_rounding_diverges(language: Language, logs: Path) -> None:
    other = LANGUAGES[LANGUAGES.index(language) - 1]
    report = cairn(1, "replay", logs / f"{other.name}.cairn",
                   "--exec", bazaar(language, "--bug", "rounding"))
    assert "diverged" in report and "sell" in report


def test_fuzzing_against_another_language_finds_only_other_rounding(
        language: Language, tmp_path: Path) -> None:
    other = LANGUAGES[LANGUAGES.index(language) - 1]
    fuzz = ["fuzz", "--seed", "1", "--first", "--json", "--out", str(tmp_path),
            "--exec", bazaar(language), "--against"]
    assert json.loads(cairn(0, *fuzz, bazaar(other), "--runs", "4"))["compared"]["ticks"] > 0
    report = cairn(1, *fuzz, bazaar(other, "--bug", "rounding"), "--runs", "5000")
    [failure] = json.loads(report)["failures"]
    assert failure["cause"].endswith("@sell") and failure["actions"] <= 10


def test_the_fuzzer_finds_the_dupe_and_nothing_else(language: Language, tmp_path: Path) -> None:
    fuzz = ["fuzz", "--seed", "1", "--jobs", "1", "--first", "--out", str(tmp_path), "--exec"]
    cairn(0, *fuzz, bazaar(language), "--runs", "4")
    report = cairn(1, *fuzz, bazaar(language, "--bug", "dupe"), "--runs", "5000")
    assert "goods_conserved" in report


def test_all_reply_alike_to_wild_actions() -> None:
    dice = random.Random(1)
    verbs: dict[str, list[str]] = {"mine": [], "forge": [], "buy": ["ore"], "sell": ["item"],
                                   "offer": ["ore", "price"], "accept": ["seller"]}

    def action() -> Json:
        verb = dice.choice(list(verbs))
        values = [*range(-1, 9), 2**32 + 1, 2**63 - 1, -2**63]
        return {"player": dice.choice([0, 1, 2, 3, 4, 5, 2**32 - 1]), "do": verb,
                **{name: dice.choice(values) for name in verbs[verb]}}

    def loot(reply: Json) -> Json:
        events = [{**event, "reason": None} for event in reply.get("events", [])]
        return {**reply, "hash": None, "events": events}

    steps: list[Json] = [{"op": "step", "actions": [action() for _ in range(6)]}
                         for _ in range(300)]
    requests = to_lines([{"op": "start", "seed": "7"}, *steps])
    first, *others = [list(map(loot, from_lines(run(each.bazaar, requests).stdout)))
                      for each in LANGUAGES]
    assert {event["event"] for reply in first for event in reply["events"]} == {
        "reject", "forged", "sold"}
    for replies in others:
        assert replies == first

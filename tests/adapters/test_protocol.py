"""Each library's replies, to requests made by hand."""
import datetime
import json
import os
import re
import shlex
import signal
import time
import zoneinfo
from pathlib import Path
from typing import Any

from languages import (ADAPTERS, LANGUAGES, PLAYERS, Json, Language, cairn, from_lines, run,
                       to_lines)

HELLO = {"op": "hello", "protocol": 1}
START = {"op": "start", "seed": "18446744073709551615", "setup": {"coins": 5}, "rules": 1,
         "pack": {"a.txt": "\"}\n"}}
LARGEST = 2**63 - 1


def act(verb: str, **arguments: Any) -> Json:
    return {"player": 1, "do": verb, **arguments}


def step(*actions: Json, **more: Any) -> Json:
    return {"op": "step", "actions": list(actions), **more}


ROLL = step(act("roll"))


def ask(language: Language, *requests: Json, mode: str = "serve", **variables: str) -> list[Json]:
    done = run([*language.vault, mode], to_lines(list(requests)), env={**os.environ, **variables})
    replies = from_lines(done.stdout)
    assert (done.returncode, len(replies)) == (0, len(requests)), done.stderr
    return replies


def coins(count: int) -> list[Json]:
    return [{"kind": "coin", "count": count}]


def chest(gems: int) -> Json:
    pouch = {"kind": "pouch", "count": 1,
             "contents": [{"kind": "gem", "count": gems, "limit": 9999}]}
    return {"kind": "chest", "count": 1, "name": "Oak Chest", "rarity": "rare", "contents": [pouch]}


def entries(reply: Json) -> list[tuple[list[Json], list[Json]]]:
    """What each entry spent and made, with the exchanges first."""
    listed = [(entry.get("spent", []), entry.get("made", [])) for entry in reply["ledger"]]
    return sorted(listed, key=lambda entry: not entry[0])


def test_hello_declares_what_the_game_offers(language: Language) -> None:
    hello, _, _, again = ask(language, HELLO, START, ROLL, HELLO)
    assert hello == again
    assert sorted(hello["can"]) == sorted([
        "check", "draw", "environment", "faults", "held", "holdings", "ledger", "observe", "save",
        "skip_hash", "trace", "world",
        *["keep"] * (language.name in ("go", "python", "typescript"))])
    assert hello["players"] == PLAYERS
    assert {verb["name"]: verb.get("args", []) for verb in hello["verbs"]} == {
        "roll": [], "cheat": [], "boom": [], "stash": [], "trade": [],
        "hoard": [{"name": "count", "kind": "integer", "min": 0, "max": LARGEST}],
        "echo": [{"name": "ratio", "kind": "real", "min": 0.5, "max": 1.5},
                 {"name": "word", "kind": "name", "choices": ["a"]},
                 {"name": "extra", "kind": "json"}]}
    assert (hello["checks"], hello["situations"]) == (["honest"], ["six"])
    assert not hello.get("fresh_process")
    assert ask(language, HELLO)[0]["state_schema"] == hello["state_schema"]
    assert ask(language, HELLO, mode="fresh")[0]["fresh_process"] is True


def test_a_game_draws_itself(language: Language) -> None:
    assert ask(language, START, {"op": "draw"})[1] == {"drawing": {
        "width": 9, "height": 2, "shapes": [{"shape": "rect", "w": 5}, {"shape": "circle"}]}}


def test_only_changed_holders_are_sent_and_64_bits_stay_exact(language: Language) -> None:
    opening, idle, hoarded, emptied = ask(
        language, START, step(), step(act("hoard", count=LARGEST)), step(act("hoard", count=0)))
    assert opening == {"holdings": {"player 1": coins(5)}}
    assert (sorted(idle), idle["events"]) == (["events", "hash"], [])
    relics: Json = {"kind": "relic", "count": LARGEST}
    assert hoarded["holdings_changed"] == {"hoard": [{**relics, "id": LARGEST}]}
    assert hoarded["ledger"] == [{"made": [relics], "spent": [], "source": "altar",
                                  "table": "relics", "for": "all", "renews": True, "varies": True}]
    assert emptied["holdings_changed"] == {"hoard": []}


def test_an_opening_lists_holders_who_hold_nothing(language: Language) -> None:
    poor: Json = {**START, "setup": {}}
    empty: Json = {"holdings": {"player 1": []}}
    opening, idle, saved = ask(language, poor, step(), {"op": "save"})
    assert opening == empty and "holdings_changed" not in idle
    assert ask(language, START, {"op": "load", **saved})[1] == empty
    assert ask(language, poor, mode="loop") == [empty]


def test_a_change_deep_inside_goods_is_a_change_of_their_holder(language: Language) -> None:
    _, first, second, idle = ask(language, START, step(act("stash")), step(act("stash")), step())
    assert entries(first) == [([], [chest(1)])]
    assert first["holdings_changed"] == {"cellar": [chest(1)]}
    assert second["holdings_changed"] == {"cellar": [chest(2)]}
    assert "holdings_changed" not in idle


def test_the_plain_calls_of_one_action_are_one_entry(language: Language) -> None:
    def ore(count: int) -> Json:
        return {"kind": "ore", "count": count}

    _, reply = ask(language, START, step(act("trade"), act("trade")))
    exchange = ([ore(2), chest(1), ore(1)], [chest(1)])
    assert entries(reply) == [exchange, exchange, ([], [ore(3)]), ([], [ore(3)]), ([], coins(2))]


def test_two_actions_never_share_an_entry(language: Language) -> None:
    for mode in ("serve", "loop"):
        _, reply = ask(language, START, step(act("roll"), act("roll")), mode=mode)
        first, second = (coins(event["pips"]) for event in reply["events"])
        assert entries(reply) == [([], first), ([], second)]


def test_the_clock_and_time_zone_are_told_at_any_time(language: Language) -> None:
    look, zone = {"op": "environment"}, "Pacific/Chatham"
    offset = datetime.datetime.now(zoneinfo.ZoneInfo(zone)).utcoffset()
    for mode in ("serve", "loop"):
        before = int(time.time())
        early, _, _, late, _ = ask(language, look, START, ROLL, look, ROLL, mode=mode, TZ=zone)
        for seen in (early, late):
            assert type(seen["now"]) is int and before <= seen["now"] <= time.time()
            assert datetime.timedelta(seconds=seen["utc_offset"]) == offset
    assert ask(language, look, TZ="America/Phoenix")[0]["utc_offset"] == -7 * 3600


def test_the_locale_and_string_hash_are_the_runtimes_own(language: Language) -> None:
    def seen(**variables: str) -> Json:
        return ask(language, {"op": "environment"}, **variables)[0]

    assert ("locale" in seen()) == (language.name != "go")
    assert "zz_ZZ" not in seen(LC_ALL="zz_ZZ.UTF-8").get("locale", "")
    if language.name == "typescript":
        assert seen(LC_ALL="tr_TR.UTF-8")["locale"] == "tr-TR"
    one, again, two = (seen(PYTHONHASHSEED=seed).get("string_hash") for seed in "112")
    if language.name == "python":
        assert seen(LC_ALL="C.UTF-8")["locale"] == "C.UTF-8"
        assert isinstance(one, str) and one == again != two
    else:
        assert one is None


def test_async_verbs_give_the_replies_of_plain_ones(async_language: Language) -> None:
    mixed = step(act("roll"), act("hoard", count=-1), act("trade"), act("roll"),
                 act("hoard", count=2), act("stash"))
    requests = [HELLO, START, mixed, {**ROLL, "trace": True}, step(), mixed]
    replies = ask(async_language, *requests, mode="async")
    assert replies[0].pop("concurrent") is True
    assert replies == ask(async_language, *requests)


def test_the_fault_of_an_async_verb_is_told_with_its_place(async_language: Language) -> None:
    opening, fault, reopening = ask(async_language, START, step(act("boom")), START, mode="async")
    assert names_the_fault(async_language, fault["error"]) and reopening == opening


def test_a_step_reports_rejections_checks_situations_and_progress(language: Language) -> None:
    actions = [act("cheat"), act("hoard", count=-1), act("unheard_of"), *[act("roll")] * 20]
    _, reply = ask(language, START, step(*actions))
    pips = [event["pips"] for event in reply["events"][2:]]
    assert reply["events"][:2] == [{"event": "reject", "index": 1, "reason": "negative"},
                                   {"event": "reject", "index": 2, "reason": "malformed"}]
    assert reply["broken"] == [{"property": "honest", "detail": "a cheat"}]
    assert reply["reached"] == ["six"] * pips.count(6) != []
    assert reply["progress"] == {"coins": 5 + sum(pips)}


def test_a_check_is_said_to_hold_only_in_a_tick_that_evaluated_it(language: Language) -> None:
    for mode in ("serve", "loop"):
        _, twice, idle, cheated = ask(language, START, step(act("roll"), act("roll")), step(),
                                      step(act("cheat")), mode=mode)
        assert twice["held"] == ["honest"] and "held" not in idle and "held" not in cheated


def test_arguments_come_through_unchanged(language: Language) -> None:
    given: Json = {"ratio": 0.1 + 0.2, "word": "é\"\\\n\t😀 12345678901234567890",
                   "extra": {"a": [LARGEST, -LARGEST, None, "]}"], "b": {}}}
    _, full, bare = ask(language, START, step(act("echo", **given), unknown=1), step(act("echo")))
    assert full["events"] == [{"event": "echoed", **given}]
    assert [bare["events"][0].get(key) for key in given] == [0, "", None]


def test_a_loaded_state_plays_on_alike_and_opaque_ids_stay_out_of_the_hash(
        language: Language) -> None:
    earlier = [ROLL, step(act("hoard", count=LARGEST), act("echo", ratio=0.1, word="é"))]
    *_, saved, then = ask(language, START, *earlier, {"op": "save"}, ROLL)
    _, *replies = ask(language, {**START, "seed": "1"}, {"op": "load", **saved}, ROLL,
                      START, *earlier, {"op": "save"}, ROLL)
    loaded, then_loaded, *_, before, saved_again, then_again = replies
    assert sorted(loaded["holdings"]) == ["hoard", "player 1"]
    assert then == then_loaded == then_again
    assert saved["state"]["token"] != saved_again["state"]["token"]
    assert before["hash"] != then["hash"]


def test_draws_are_listed_with_the_games_own_line_only_on_request(language: Language) -> None:
    _, traced, plain = ask(language, START, {**ROLL, "trace": True}, ROLL)
    file, line = language.place_of("the draw")
    value = str(traced["events"][0]["pips"] - 1)
    assert traced["draws"] == [{"at": f"{file}:{line}", "value": value}]
    assert "draws" not in plain


def test_world_and_observe(language: Language) -> None:
    world, _, seen = ask(language, {"op": "world", "random": "0"}, START,
                         {"op": "observe", "player": 1})
    assert world == {"setup": {"coins": 0xE220A8397B1DCDAF % 100}}  # SplitMix64's first for 0.
    assert seen == {"view": {"coins": 5}}


def test_a_bad_request_gets_an_error_and_the_loop_goes_on(language: Language) -> None:
    for mode in ("serve", "loop"):
        requests = "nonsense\n" + to_lines([ROLL, START, {"op": "dance"}, ROLL])
        replies = from_lines(run([*language.vault, mode], requests).stdout)
        assert [bool(reply.get("error")) for reply in replies] == [True, True, False, True, False]


def test_a_stray_print_goes_to_standard_error(language: Language) -> None:
    done = run(language.vault, to_lines([START, ROLL]))
    assert (len(from_lines(done.stdout)), done.stderr) == (2, "stray print\n")


def names_the_fault(language: Language, report: str) -> bool:
    file, line = language.place_of("the fault")
    return bool(re.search(rf"{re.escape(file)}\\?\"?(:|, line |:line ){line}\b", report))


def test_a_fault_is_told_with_its_place(language: Language) -> None:
    for mode in ("serve", "loop"):
        done = run([*language.vault, mode], to_lines([START, step(act("boom")), START]))
        if language.name == "c":
            assert done.returncode == -signal.SIGSEGV and "SIGSEGV" in done.stderr
            assert names_the_fault(language, done.stderr)
        else:
            opening, fault, reopening = from_lines(done.stdout)
            assert names_the_fault(language, fault["error"]) and reopening == opening


def test_a_fault_in_a_shared_object_is_told_with_its_place(tmp_path: Path) -> None:
    c = next(language for language in LANGUAGES if language.name == "c")
    sources, game, host = ADAPTERS / "c", str(tmp_path / "vault.so"), str(tmp_path / "host")
    for words in (["-fPIC", "-shared", str(sources / c.vault_source), "-o", game],
                  ["-rdynamic", "-pthread", *map(str, sources.glob("*.c")), game, "-o", host]):
        assert run(["gcc", "-g", f"-I{sources}", *words]).returncode == 0
    assert names_the_fault(c, run([host, "serve"], to_lines([START, step(act("boom"))])).stderr)


def test_a_fault_is_a_finding_with_its_place(language: Language, tmp_path: Path) -> None:
    script = to_lines([{"cairn": 1, "game": "vault", "seed": "1"}, {"tick": 0, **act("boom")}])
    vault, log = shlex.join(language.vault), tmp_path / "boom.cairn"
    cairn(0, "import", "-", "-o", log, "--exec", vault, stdin=script)
    report = cairn(1, "replay", log, "--exec", vault)
    assert "crashed" in report and names_the_fault(language, report), report


def test_a_game_with_its_own_loop(language: Language) -> None:
    mixed = step(act("roll"), act("cheat"), act("roll"))
    hello, *replies = ask(language, HELLO, START, step(), mixed, {"op": "observe", "player": 1},
                          START, step(), mixed, step(act("roll"), act("roll")), ROLL, mode="loop")
    assert "save" not in hello["can"]
    assert replies[:3] == replies[4:7]
    opening, idle, played, seen, *_, last, late = replies
    assert (opening, idle["events"]) == ({"holdings": {"player 1": coins(5)}}, [])
    assert played["events"][1] == {"event": "reject", "index": 1, "reason": "not_now"}
    assert played["holdings_changed"] == {"player 1": coins(seen["view"]["coins"])}
    assert "finished" not in played and last["finished"] and late["finished"]
    assert last["events"][1] == {"event": "reject", "index": 1, "reason": "finished"}


def test_a_view_holds_only_changes(language: Language) -> None:
    assert list(map(json.loads, run([*language.vault, "view"]).stdout.splitlines())) == [
        {"cairn_view": 1, "game": "vault", "run": "abc", "player": 1, "lag": 2, "fields": ["kind"]},
        {"tick": 0, "holdings": coins(1)}, {"holdings": coins(2)},
        {"tick": 3, "holdings": [chest(1)]}, {"tick": 4, "holdings": [chest(2)]}]

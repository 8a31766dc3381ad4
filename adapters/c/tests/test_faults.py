"""Failed calls, stops, restarts and folders."""
from pathlib import Path

import pytest
from programs import HELLO, SAVE, START, Json, act, ask, line_of, replies_of, run, step

FIRST, SECOND, AUTOSAVE = (f"depot.c:{line_of('depot.c', mark)}"
                           for mark in ("first", "second", "autosave"))
WRITE = act("write")
RESTART = {**START, "restarts": 2, "tick": 1}


def fault(do: str, action: int, call: int, after: bool = False) -> Json:
    return {"action": action, "call": call, "do": do, "after": after}


def rows(count: int) -> list[Json]:
    return [{"kind": "row", "count": count}]


def test_a_game_with_a_store_says_so_and_others_do_not() -> None:
    hello, opening, saved = ask("depot", HELLO, START, SAVE)
    assert (hello["restart"], hello["durable"]) == (True, ["shelf*"]) and "faults" in hello["can"]
    assert [verb["name"] for verb in hello["verbs"] if verb.get("atomic")] == ["write"]
    assert opening["fallible"] and saved["unsaved"]
    hello, opening, saved = ask("vault", HELLO, START, SAVE)
    assert not {"restart", "durable", "fallible", "unsaved"} & {*hello, *opening, *saved}


def test_calls_are_listed_for_each_action_and_the_end_of_the_tick() -> None:
    both = step(act("order", wait=1), WRITE)
    assert ask("depot autosave", START, both)[1]["calls"] == [[], [FIRST, SECOND], [AUTOSAVE]]
    assert "calls" not in ask("depot", START, both, step())[2]


@pytest.mark.parametrize("program", ["depot", "depot loop"])
@pytest.mark.parametrize(("call", "after", "written"),
                         [(1, False, 0), (1, True, 1), (2, False, 1), (2, True, 2)])
def test_a_call_fails_before_or_after_it_is_made(program: str, call: int, after: bool,
                                                 written: int) -> None:
    faults = [fault("fail", 1, call, after)]
    _, failed, whole = ask(program, START, step(WRITE, WRITE, faults=faults), step(WRITE, WRITE))
    reason = ["first", "second"][call - 1]
    assert failed["events"] == [{"event": "reject", "index": 1, "reason": reason}]
    assert failed["calls"] == [[FIRST, SECOND], [FIRST, SECOND][:call], []]
    assert failed["holdings_changed"] == {"shelf": rows(2 + written)}
    assert whole["events"] == []


def test_the_end_of_a_tick_may_fail_or_stop_and_holdings_never_do() -> None:
    faults = [fault("fail", 0, 1), fault("fail", 0, 2), fault("stop", 0, 2)]
    _, failed, stopped = ask("depot autosave", START, step(faults=faults),
                             step(faults=[fault("stop", 0, 1, after=True)]))
    assert failed["events"] == [] and "holdings_changed" not in failed
    assert stopped == {"events": [], "calls": [[AUTOSAVE]], "stopped": True}


@pytest.mark.parametrize("program", ["depot", "depot loop"])
@pytest.mark.parametrize("after", [False, True])
def test_a_stopped_action_never_goes_on_and_its_entries_are_dropped(program: str,
                                                                    after: bool) -> None:
    done = run(program, START, step(WRITE, WRITE, WRITE, faults=[fault("stop", 1, 1, after)]),
               step(), RESTART, step(WRITE))
    _, stopped, refused, reopening, then = replies_of(done)
    assert stopped == {"events": [], "ledger": then["ledger"], "waiting": 1, "stopped": True,
                       "calls": [[FIRST, SECOND], [FIRST], [], []]}
    assert "stopped" in refused["error"]
    assert reopening["holdings"] == {"shelf": rows(2)}
    assert reopening["ledger"] == [{"made": rows(2), "spent": []}]
    assert [line.split()[0] for line in done.stderr.splitlines()] == [
        "start", *["row"] * (2 + after), "release", "start", "row", "row", "release"]


def test_a_folder_of_its_own_lasts_through_restarts_and_is_removed(tmp_path: Path) -> None:
    done = run("depot", START, step(act("open")), RESTART, START, step(act("open")),
               TMPDIR=str(tmp_path))
    first, again, other = (Path(line.removeprefix("start in ")) for line in done.stderr.splitlines()
                           if line.startswith("start"))
    assert first == again != other and first.parent == tmp_path
    assert run("depot live", TMPDIR=str(tmp_path)).stderr.startswith(f"start in {tmp_path}/")
    assert not list(tmp_path.iterdir())
    assert "temporary folder" in ask("depot", START, TMPDIR=str(tmp_path / "absent"))[0]["error"]


def test_a_given_folder_is_left_to_cairn(tmp_path: Path) -> None:
    ask("depot", {**START, "folder": str(tmp_path)}, step(act("open")), START)
    assert (tmp_path / "rows").exists()


def test_a_file_that_a_fault_leaves_open_is_named() -> None:
    requests = [START, step(act("open"), faults=[fault("stop", 0, 1)]), RESTART]
    assert "left rows open" in ask("depot leaky", *requests)[2]["error"]
    assert "error" not in ask("depot", *requests)[2]

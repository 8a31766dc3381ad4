"""Values of actions, queued rejections and choices."""
import json
import subprocess
from pathlib import Path

import pytest
from programs import SAVE, START, Json, act, ask, replies_of, run, step


def reject(index: int, reason: str = "sold_out") -> Json:
    return {"event": "reject", "index": index, "reason": reason}


LATER = {"event": "reject", "later": True, "player": 2, "do": "order", "reason": "sold_out"}


@pytest.mark.parametrize("program", ["depot", "depot loop"])
def test_a_queued_action_is_rejected_once_in_its_tick_or_by_name_later(program: str) -> None:
    orders = [act("order", wait=0), act("order", 2, wait=1), act("order", wait=-1),
              act("order", wait=0)]
    _, first, second = ask(program, START, step(*orders), step(act("write"), act("write")))
    assert first["events"] == [reject(2, "negative"), reject(3), reject(0)]
    assert second["events"] == [LATER]


def test_a_ticket_survives_a_load_and_its_hash_does_not_tell_when_it_was_taken() -> None:
    order, write = act("order", 2, wait=1), act("write")
    _, ordered, saved, then = ask("depot", START, step(order), SAVE, step(write))
    _, _, loaded_then = ask("depot", START, {"op": "load", **saved}, step(write))
    assert loaded_then == then and then["events"] == [LATER]
    assert ask("depot", START, step(), step(act("unheard_of"), order))[2]["hash"] == ordered["hash"]


def test_a_live_run_tells_and_records_queued_rejections() -> None:
    done = run("depot live")
    assert [line for line in done.stderr.splitlines() if line.startswith("action")] == [
        "action malformed", "action ok", "action sold_out", "action ok"]
    rejections = [line for line in replies_of(done) if line.get("event") == "reject"]
    assert [(each["tick"], each.get("index"), each.get("do")) for each in rejections] == [
        (0, 1, None), (1, None, "order")]


def test_choices_come_whole_with_each_start_step_and_load() -> None:
    order = act("order", wait=3)
    opening, ordered, idle, saved = ask("depot", START, step(order, order), step(), SAVE)
    assert opening["choices"] == {}
    assert ordered["choices"] == idle["choices"] == {
        "order": {"wait": [0, 1]}, "weigh": {"weight": [0.5, 0.5], "label": ["order 0", "order 1"]}}
    assert ask("depot", START, {"op": "load", **saved})[1]["choices"] == ordered["choices"]


def test_a_choice_for_no_argument_is_named() -> None:
    done = run("depot misspelt", START, step(act("order", wait=3)))
    assert done.returncode != 0 and "`wiat` of `order`" in done.stderr


def test_values_of_the_wrong_type_are_malformed() -> None:
    misfits = [act("order", wait="1"), act("order", wait=1.5), act("weigh", label=5),
               act("weigh", weight=[1]), act("write", 2**32)]
    _, reply = ask("depot", START, step(*misfits))
    assert reply["events"] == [reject(index, "malformed") for index in range(len(misfits))]


def test_reals_are_kept_bit_for_bit_under_a_decimal_comma(tmp_path: Path) -> None:
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    reals = [0.1 + 0.2, -1.5, 3, 1e300, -2.5e-300, 5e-324, 1.7976931348623157e308, 1e22]
    _, seen, reply = ask("depot", START, {"op": "environment"},
                         step(*(act("weigh", weight=each) for each in reals)),
                         LOCPATH=str(tmp_path), LC_ALL="de")
    assert seen["locale"] == "de"
    assert [event["weight"] for event in reply["events"]] == reals


def test_progress_is_told_once_under_a_name_that_needs_escapes() -> None:
    reply = run("depot", START, step(act("weigh", weight=2))).stdout.splitlines()[1]
    assert dict(json.loads(reply, object_pairs_hook=list))["progress"] == [('"weight"', 2)]


def test_requests_may_be_longer_than_a_read_and_come_ahead() -> None:
    labels = ["x" * size for size in (200_000, 0, 65_536, 7)]
    _, *replies = ask("depot", START, *(step(act("weigh", label=each)) for each in labels))
    assert [reply["events"][0]["label"] for reply in replies] == labels

"""The add-on's replies, to requests made by hand."""
import json
import os
import random
import socket
import struct
import subprocess
from collections.abc import Iterator
from typing import Any

import pytest
from languages import PATIENCE_SECONDS, Json, to_lines
from programs import PROJECT, words

START = {"op": "start", "seed": "18446744073709551615"}
SAVE, KEEP, LOAD = {"op": "save"}, {"op": "keep", "slot": 3}, {"op": "load", "slot": 3}
LARGEST = 2**63 - 1


class Vault:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process

    def send(self, line: str) -> Json:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        return dict(json.loads(self.process.stdout.readline()))

    def ask(self, request: Json) -> Json:
        return self.send(json.dumps(request, ensure_ascii=False))

    def step(self, *verbs: str, **arguments: Any) -> Json:
        actions = [{"player": 1, "do": verb, **arguments} for verb in verbs]
        return self.ask({"op": "step", "actions": actions})


@pytest.fixture(scope="module")
def process() -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(words("tests/vault.gd"), stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as started:
        yield started
    assert started.returncode == 0


@pytest.fixture
def vault(process: "subprocess.Popen[bytes]") -> Vault:
    started = Vault(process)
    assert started.ask(START) == {"choices": {"wide": {"bound": [0]}}}
    return started


def line_of(mark: str) -> int:
    lines = (PROJECT / "tests/vault.gd").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(mark))


def depth_of(value: Any) -> int:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return 1 + max(map(depth_of, parts), default=0)


def test_arguments_come_through_unchanged(vault: Vault) -> None:
    word = "é\"\\\n😀 12345678901234567890 \\v\\\v" + "".join(map(chr, range(1, 32)))
    given: Json = {"count": LARGEST, "ratio": 0.1 + 0.2, "word": word * 5000,
                   "extra": {"1": [2**53 + 1, -LARGEST - 1, None, True, "]}"], "b": {}}}
    assert vault.step("echo", **given)["events"] == [{"event": "echoed", **given}]
    assert vault.step("echo")["events"] == [
        {"event": "echoed", "count": 0, "ratio": 0, "word": "", "extra": None}]


def test_floats_come_through_bit_for_bit(vault: Vault) -> None:
    dice = random.Random(1)
    texts = ["0.0", "5e-324", "2.4703282292062327e-324", "2.4703282292062328e-324", "1E+22",
             "2.2250738585072011e-308", "1.7976931348623157e308", "9007199254740993.0", "1e23",
             "9007199254740995.0", "9007199254740993.0000000001", "1e-999", "18446744073709551616",
             *(repr(dice.uniform(-100, 100)) for _ in range(300)),
             *(repr(struct.unpack("d", struct.pack("Q", dice.randrange(0x7FF << 52)))[0])
               for _ in range(300))]
    action = f'{{"player":1,"do":"echo","extra":[{",".join(texts)}]}}'
    [echoed] = vault.send(f'{{"op":"step","actions":[{action}]}}')["events"]
    assert echoed["extra"] == list(map(float, texts))


def test_what_does_not_fit_is_malformed(vault: Vault) -> None:
    unfit: list[Json] = [{"count": 2**63}, {"count": 1.5}, {"word": 7}, {"ratio": "x"},
                         {"player": 2**32}, {"player": -1}, {"do": "dance"}]
    reply = vault.ask({"op": "step", "actions": [{"player": 1, "do": "echo", **each}
                                                 for each in unfit]})
    assert reply["events"] == [{"event": "reject", "index": index, "reason": "malformed"}
                               for index in range(len(unfit))]


def test_dice_give_the_numbers_of_splitmix64_for_any_bound(vault: Vault) -> None:
    state, mask = int(START["seed"]), 2**64 - 1
    for bound in [1, 2, 3, 6, 2**32, 2**62 + 1, LARGEST] * 10:
        state = mixed = (state + 0x9E3779B97F4A7C15) & mask
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & mask
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & mask
        assert vault.step("wide", bound=bound)["events"][0]["pips"] == (mixed ^ mixed >> 31) % bound


def test_draws_are_listed_with_the_games_line_on_request(vault: Vault) -> None:
    traced = vault.ask({"op": "step", "trace": True, "actions": [{"player": 1, "do": "roll"}]})
    assert traced["draws"] == [{"at": f"vault.gd:{line_of('the draw')}",
                                "value": str(traced["events"][0]["pips"])}]
    assert "draws" not in vault.step("roll")


def test_the_plain_calls_of_one_action_are_one_entry(vault: Vault) -> None:
    rolls = {"at": {"x": 1, "y": 2}, "7": {"coins": 0, "changes": 0}, "far": "inf"}
    assert vault.step("trade", "trade")["ledger"] == 2 * [
        {"spent": [{"kind": "ore", "count": 2}],
         "made": [{"kind": "map", "count": 1, "rolls": rolls}]},
        {"spent": [], "made": [{"kind": "gem", "count": 1}], "source": "vein"}]


@pytest.mark.parametrize(("verb", "told"), [
    ("boom", f"vault.gd:{line_of('the fault')} in boom"), ("unfit", "rolls.spell"),
    ("misdeclared", "misdeclared"), ("missing", "missing")])
def test_an_error_of_a_script_is_a_crash(vault: Vault, verb: str, told: str) -> None:
    assert told in vault.step(verb, "roll")["error"]
    assert "error" not in vault.ask(START)


def test_a_bad_request_gets_an_error(vault: Vault) -> None:
    for line in ("nonsense", "[1]", '{"op":"dance"}', '{"op":"load","slot":9}', '{"op":"start"}'):
        assert list(vault.send(line)) == ["error"]


def test_a_verb_that_awaits_is_played_to_its_end(vault: Vault) -> None:
    assert vault.step("sleep", "ruled")["events"] == [
        {"event": "reject", "index": 0, "reason": "woke"},
        {"event": "reject", "index": 1, "reason": "1"}]


def test_a_queued_action_is_rejected_once_in_its_tick_or_later(vault: Vault) -> None:
    assert vault.step("order", "order") == {
        "events": [{"event": "reject", "index": 1, "reason": "sold_out"}],
        "choices": {"wide": {"bound": [1]}}}
    vault.ask(KEEP)
    for _ in range(2):
        assert vault.step()["events"] == [
            {"event": "reject", "later": True, "player": 1, "do": "order", "reason": "sold_out"}]
        assert vault.ask(LOAD) == {"choices": {"wide": {"bound": [1]}}}


def check_round_trip(vault: Vault, verb: str) -> None:
    saved = vault.ask(SAVE)
    assert "unsaved" not in saved and vault.ask(KEEP) == {}
    first = [vault.step(verb), vault.step(verb), vault.ask(SAVE)]
    assert "error" not in first[0] and first[2] != saved
    for _ in range(2):
        vault.ask(LOAD)
        assert vault.ask(SAVE) == saved
        assert [vault.step(verb), vault.step(verb), vault.ask(SAVE)] == first


def test_each_kind_of_value_comes_back(vault: Vault) -> None:
    vault.step("churn")
    kept = vault.ask(SAVE)["state"]["kept"]
    assert kept["room"]["players"] == 2 * [{"room": {"$ref": "state.kept.room"}}]
    assert (kept["place"], kept["weak"]) == ({"x": 0, "y": 1, "z": 0}, {"$ref": "state"})
    check_round_trip(vault, "churn")


def test_random_graphs_come_back_with_their_identities(vault: Vault) -> None:
    for seed in range(20):
        vault.ask({"op": "start", "seed": str(seed)})
        vault.step(*["tangle"] * (seed % 5))
        check_round_trip(vault, "tangle")


def test_a_long_chain_is_flattened(vault: Vault) -> None:
    vault.step("chain")
    assert depth_of(vault.ask(SAVE)["state"]) <= 60
    check_round_trip(vault, "chain")


def test_what_cannot_be_saved_is_named_at_each_save(vault: Vault) -> None:
    vault.step("keep_node")
    assert vault.ask(SAVE)["unsaved"].startswith("state.kept.root: a Window cannot be saved")
    assert vault.ask(KEEP) == {"unsaved": vault.ask(SAVE)["unsaved"]}
    vault.step("keep_node", transient=1)
    assert vault.ask(KEEP) == {} and "cache" not in vault.ask(SAVE)["state"]


@pytest.mark.parametrize("by_variable", [True, False])
def test_the_socket_speaks_the_same_lines(vault: Vault, by_variable: bool) -> None:
    echo = {"player": 1, "do": "echo", "word": "é" * 100_000}
    requests: list[Json] = [{"op": "hello"}, START, {"op": "step", "actions": [echo]}]
    expected = list(map(vault.ask, requests))
    expected[0]["token"] = "open sesame"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_SECONDS)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        settings = {**os.environ, "CAIRN_TOKEN": "open sesame"}
        if by_variable:
            settings["CAIRN_ADDRESS"] = address
        command = words("tests/vault.gd", *([] if by_variable else [address]))
        with subprocess.Popen(command, env=settings) as game:
            with listener.accept()[0] as line, line.makefile(encoding="utf-8") as replies:
                line.sendall(to_lines(requests).encode())
                assert [json.loads(replies.readline()) for _ in expected] == expected
            assert game.wait(PATIENCE_SECONDS) == 0

"""Debian's game and mods: the bugs that the README lists, and no other suspect."""
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from playing import COMMAND, Amounts, Json, Server, at, run, servers

PEBBLES = "1 get cairn:pebble 9; "
SHOP = at("currency:shop") + PEBBLES
BARTER = at("currency:barter") + PEBBLES


@dataclass(frozen=True)
class Bug:
    script: str
    gap: Amounts
    flows: str  # A pattern for the flows that it can make suspect, as VERB: KINDS -> KINDS.
    only_in: str = ""
    way: str = ""  # A pattern for one of the actions that lead to such a flow.

    def explains(self, flow: Json) -> bool:
        spent, made = (" ".join(goods["kind"] for goods in flow[side]) or "nothing"
                       for side in ("spent", "made"))
        return (re.search(self.flows, f"{flow['verb']}: {spent} -> {made}") is not None
                and any(re.search(self.way, line["text"]) for line in flow["lines"]))


def puts(*slots: str) -> str:
    return "".join(f"1 put cairn:pebble 1 node.{slot}; " for slot in slots)


BUGS: dict[str, list[Bug]] = {
    "": [
        Bug(at("default:chest") + "1 open 1 none; 2 dig 1; 1 close", {"default:chest": 1},
            "^(dig|close): nothing -> default:chest(_locked)?$", only_in="Minetest 5.6")],
    "currency": [
        Bug(SHOP + puts("stock 1", "owner_gives 1", "owner_gives 2") + "2 open 1; 2 press exchange",
            {"pebble": 1}, "^press:"),
        Bug(SHOP + puts("owner_wants 1", "owner_wants 2") + "2 open 1; 2 get cairn:pebble 1; "
            "2 put cairn:pebble 1 player.customer_gives 1; 2 press exchange",
            {"pebble": 1}, "^press:"),
        Bug(SHOP + puts("stock 1", "owner_gives 1") + "2 open 1; "
            "2 fill player.customer_gets cairn:log; 2 press exchange",
            {"pebble": -1}, "^press:"),
        Bug(SHOP + puts("owner_wants 1") + "1 fill node.customers_gave cairn:log; 2 open 1; "
            "2 get cairn:pebble 1; 2 put cairn:pebble 1 player.customer_gives 1; 2 press exchange",
            {"pebble": -1}, "^press:"),
        Bug(BARTER + "1 press pl1_start; " + puts("pl1 1") + "1 dig 1",
            {"pebble": -1}, "^dig: (?!nothing)", way=r"=node\.pl[12]"),
        Bug(BARTER + "1 press pl2_start; " + puts("pl2 1") + "1 wait 1000", {"pebble": -1},
            "^wait: .*sample.* -> nothing", only_in="Minetest 5.6"),
        Bug("1 wait 1000; 1 get currency:safe 1; 1 place currency:safe 1",
            {"currency:minegeld_10": 1}, "^(dig|place|craft): .* -> .*minegeld_10")],
    "moreblocks": [
        Bug(at("moreblocks:circular_saw") + "1 get default:stone 2; "
            "1 put default:stone 2 node.input 1; 1 take node.output 1 1; 1 take node.input 1 1",
            {"moreblocks:micro_stone": -7}, "micro_.* ->")],
    "homedecor basic_materials unifieddyes": [
        Bug(at("homedecor:medicine_cabinet") + PEBBLES + puts("main 1") + "1 dig 1",
            {"pebble": -1}, "^dig: .*sample.* ->"),
        Bug(at("homedecor:oven_locked") + PEBBLES + puts("src 1") + "1 get cairn:log 1; "
            "1 put cairn:log 1 node.fuel 1; 1 wait 3",
            {"homedecor:oven_locked": -1, "homedecor:oven": 1},
            r"oven.*_locked.* ->|: homedecor:(oven\w*) -> homedecor:\1_locked$")],
    "3d_armor": [],
    "infinite_chest": [],
    "pipeworks basic_materials": [],
    "protector": [],
    "xdecor": [],
}


@pytest.fixture(params=servers(), ids=lambda path: Path(path).parts[-5].split("-")[1])
def server(request: pytest.FixtureRequest) -> str:
    return str(request.param)


def options(server: str, mods: str) -> list[str]:
    words = ["--server", server]
    for place, mod in enumerate(mods.split()):
        words += ["--with" if place else "--mod", f"{os.environ['LUANTI_MODS']}/{mod}"]
    return words


def bugs_of(server: str, mods: str) -> list[Bug]:
    version = subprocess.check_output([server, "--version"], text=True)
    return [bug for bug in BUGS[mods] if bug.only_in in version]


@pytest.mark.parametrize("mods", [mods for mods in BUGS if BUGS[mods]])
def test_each_listed_bug_is_there(server: str, mods: str, tmp_path: Path) -> None:
    with Server(tmp_path / "log", *options(server, mods)) as started:
        for bug in bugs_of(server, mods):
            assert started.play(bug.script)[-1][1] == bug.gap, bug.script


@pytest.mark.parametrize("mods", BUGS)
def test_each_suspect_is_a_listed_bug(server: str, mods: str, tmp_path: Path) -> None:
    runs = os.environ.get("LUANTI_RUNS", "1200" if mods == "currency" else "400")
    done = run(COMMAND, *options(server, mods), "economy", "--seed", "1", "--runs", runs,
               "--shrink-time", "0", "--json", cwd=tmp_path)
    assert done.returncode == (1 if mods == "currency" else 0), done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert {failure["property"] for failure in report["failures"]} <= {"no_sample_minted"}
    suspects: list[Json] = [flow for flow in report["flows"] if flow["suspect"]]
    bugs = bugs_of(server, mods)
    assert [flow for flow in suspects if not any(bug.explains(flow) for bug in bugs)] == []
    if mods == "currency":
        shapes = {(flow["verb"], bool(flow["spent"]), bool(flow["made"])) for flow in suspects}
        assert {("press", False, True), ("dig", True, False)} <= shapes

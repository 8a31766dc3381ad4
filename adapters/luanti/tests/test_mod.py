"""The mod and its command, on a game that is made for this."""
import json
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import pytest
from playing import COMMAND, FOLDER, Server, at, run, servers

GAME = FOLDER / "tests/game"
PEBBLES = "1 get cairn:pebble 5; "
IN_A = PEBBLES + "1 put cairn:pebble 3 node.a 1"


@pytest.fixture(scope="module", params=servers(), ids=lambda path: Path(path).parts[-5])
def options(request: pytest.FixtureRequest) -> list[str]:
    return ["--server", request.param, "--game", str(GAME)]


@pytest.fixture(scope="module")
def server(options: list[str], tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(tmp_path_factory.mktemp("server") / "log", *options) as started:
        yield started


def calls_in(server: Server, script: str) -> list[str]:
    before = len(server.log.read_text())
    server.play(script)
    return re.findall("^call (.*)", server.log.read_text()[before:], re.MULTILINE)


def test_it_finds_the_nodes_that_hold_goods_or_show_a_form(server: Server) -> None:
    assert server.verbs["place"][0]["choices"] == [f"trial:{name}" for name in (
        "bin broken filter frame gift leaky mirror oven saw tall tube witness".split())]


def test_a_swap_calls_back_in_the_order_of_that_engine(server: Server, options: list[str]) -> None:
    calls = calls_in(server, at("trial:witness") + IN_A + "; 1 get cairn:log 1; "
                     "1 put cairn:log 1 node.a 1")
    assert calls[:4] == ["allow put cairn:pebble 3", "on put cairn:pebble 2",
                         "allow put cairn:log", "allow take cairn:pebble 2"]
    told = ["on put cairn:log", "on take cairn:pebble 2"]
    is_old = "Minetest 5.6" in run(options[1], "--version").stdout
    assert calls[4:] == (told if is_old else told[::-1])
    assert server.held("trial:witness at spot 1") == {"trial:witness": 1, "log": 1}


def test_a_form_sends_what_a_client_would(server: Server) -> None:
    assert calls_in(server, at("trial:witness") + "1 press size=S typed; 1 press go; 1 open 1; "
                    "1 punch 1") == ["fields\tnil\ttyped\tS\tnil", "fields\tG;o\tkept\tL\ttrue",
                                     "fields\tnil\tnil\tnil\ttrue"]


def test_only_what_a_player_is_shown_can_be_used(server: Server) -> None:
    server.play(at("trial:witness") + IN_A)
    assert server.reply["choices"]["press"]["button"] == ["go", "size=L", "size=S", "word"]
    server.step({"player": 2, "do": "take", "list": "node.a", "slot": 1, "count": 1})
    assert server.reply["events"][0]["reason"] == "list_not_shown"


@pytest.mark.parametrize(("script", "holder", "held"), [
    (at("trial:filter") + IN_A + "; 1 dig 1", "player 1", {"pebble": 5, "trial:filter": 1}),
    (at("trial:bin") + IN_A, "player 1", {"pebble": 2}),
    (at("trial:oven") + IN_A + "; 1 wait 7", "trial:oven at spot 1",
     {"trial:oven": 1, "pebble": 1, "bead": 2}),
    (at("trial:frame") + PEBBLES + "1 use 1 cairn:pebble; 1 dig 1", "ground", {"pebble": 1}),
    (at("trial:tube") + IN_A, "in transit", {"pebble": 3}),
    (at("trial:tube") + IN_A + "; 1 wait 6", "ground", {"pebble": 3}),
    (at("trial:tall") + "2 dig 1", "player 2", {"trial:tall": 1}),
    (at("trial:oven") + "1 fill node.b cairn:log; 1 drop node.b 2 9", "ground", {"log": 9}),
    (PEBBLES + "1 rejoin; 1 die", "ground", {"pebble": 5}),
    ("1 get trial:stone 1; 1 get cairn:log 2; 1 craft trial:plank", "player 1",
     {"log": 1, "trial:plank": 4}),
])
def test_an_honest_node_changes_no_total(server: Server, script: str, holder: str,
                                         held: dict[str, int]) -> None:
    assert server.play(script) == []
    assert server.held(holder) == held


def test_an_offer_counts_when_it_is_taken(server: Server) -> None:
    assert server.play(at("trial:saw") + "1 get cairn:log 2; 1 put cairn:log 2 node.a 1; "
                       "1 take node.b 1 1") == [("take", {"log": -1, "trial:plank": 1})]
    assert "broken" not in server.reply
    assert server.play(at("trial:mirror") + IN_A + "; 1 take node.b 1 3") == [
        ("take", {"pebble": 3})]
    assert server.reply["broken"] == [{"property": "no_sample_minted",
                                       "detail": "3 pebble came from nowhere"}]


def test_each_run_begins_with_the_mods_as_they_were(server: Server) -> None:
    for _ in range(2):
        assert server.play(at("trial:gift") + "1 press go; 1 open 1; 1 press go") == [
            ("press", {"trial:plank": 1})]


def test_pairs_has_one_order_in_every_process(server: Server) -> None:
    assert calls_in(server, "1 rejoin") == ["pairs 0 1 2 3 apple date fig lime pear plum"]


def test_a_crash_names_the_mods_own_file(server: Server) -> None:
    with pytest.raises(AssertionError, match=re.escape(f"{GAME}/mods/trial/init.lua:27: attempt")):
        server.play(at("trial:broken") + "1 press go")


def test_it_goes_on_after_the_engine_has_had_a_step(server: Server) -> None:
    server.play(at("trial:oven") + IN_A)
    for _ in range(5001):
        server.ask(op="environment")
    assert server.step({"player": 1, "do": "wait", "seconds": 4}) == {}
    assert server.held("trial:oven at spot 1")["bead"] == 1


def test_it_listens_on_loopback_alone(server: Server) -> None:
    process = Path(f"/proc/{server.process.pid}")
    own = {os.readlink(link) for link in (process / "fd").iterdir()}
    bound = [(table.name, row.split()[1].split(":")[0])
             for table in process.glob("net/[tu][cd]p*") for row in table.read_text().splitlines()
             if f"socket:[{row.split()[9]}]" in own]
    assert ("udp", "0100007F") in bound and {address for _, address in bound} == {"0100007F"}


def test_coverage_is_of_the_tested_mods_files(options: list[str], tmp_path: Path) -> None:
    source = str(GAME / "mods/trial/init.lua")
    with Server(tmp_path / "log", *options, CAIRN_COVERAGE="1") as covered:
        covered.play(at("trial:witness") + "1 press go")
        assert covered.reply["ran"] == {source: [32]}
        assert [file["path"] for file in covered.ask(op="source")["files"]] == [source]


def wait_until_empty(folder: Path) -> None:
    deadline = time.monotonic() + 60
    while any(folder.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_server_leaves_nothing(options: list[str], tmp_path: Path) -> None:
    home = tmp_path / "home"
    home.mkdir()
    with Server(tmp_path / "log", *options, HOME=str(home), TMPDIR=str(home)) as doomed:
        assert [each.name.split(".")[0] for each in home.iterdir()] == ["cairn-luanti"]
        doomed.process.kill()
    wait_until_empty(home)


@pytest.mark.parametrize(("words", "complaint"), [
    (["--mod", "absent"], "absent is not among the installed mods"),
    (["--mod", str(GAME)], "is no mod"),
    (["--time", "5"], "cairn's flags come after a command"),
    (["--node", "^absent", "conform"], "no node that holds goods or shows a form matches ^absent"),
])
def test_wrong_usage_is_named(options: list[str], words: list[str], complaint: str) -> None:
    done = run(COMMAND, *options, *words)
    assert done.returncode != 0 and complaint in done.stdout + done.stderr


def test_an_honest_node_conforms_and_no_world_is_left(options: list[str], tmp_path: Path) -> None:
    done = run(COMMAND, *options, "--node", "oven", "conform",
               env={**os.environ, "TMPDIR": str(tmp_path)})
    assert done.returncode == 0, done.stdout + done.stderr
    wait_until_empty(tmp_path)


def test_a_campaign_finds_the_node_that_is_dug_with_goods_in_it(options: list[str],
                                                                tmp_path: Path) -> None:
    done = run(COMMAND, *options, "--node", "leaky", "fuzz", "--seed", "1", "--runs", "200",
               "--first", "--jobs", "1", "--json", cwd=tmp_path)
    [failure] = json.loads(done.stdout)["failures"]
    assert re.match("goods vanish .*trial:leaky.* at dig", failure["cause"])

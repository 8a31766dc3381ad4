"""Lines, functions and constants, from builds by gcc and by clang."""
import subprocess
from pathlib import Path

import pytest
from programs import (BUILT, HELLO, LIBRARY, SAVE, START, TESTS, Json, act, ask, line_of, run,
                      step)

SOURCE = {"op": "source"}
COMPILERS = ["gcc", "clang"]
GUILD = str(TESTS / "guild.cpp")
PLAYS = {
    "bazaar": [
        [START],
        [START, step(act("mine"), act("sell", item=1), act("offer", ore=1, price=1))],
        [START, *[step(act("mine"))] * 3, step(act("forge"), act("buy", ore=9)),
         step(act("sell", item=2), act("sell", item=1), act("accept", seller=2)),
         {"op": "suggest", "random": "1", "players": 2}, step()]],
    "guild": [
        [START, START, step(act("say", word="?"))],
        [START, START, step(act("work"), act("pay", coins=0), act("say", word="a"))],
        [START, START, step(act("pay", coins=9), *[act("say", word="open sesame")] * 2)]]}

Lines = set[tuple[str, int]]


def covered(program: str, *requests: Json, **settings: str) -> list[Json]:
    return ask(program, *requests, CAIRN_COVERAGE="1", **settings)


def told(replies: list[Json], *keys: str) -> list[tuple[str, int]]:
    return [(path, line) for reply in replies for key in keys
            for path, lines in reply.get(key, {}).items() for line in lines]


def by_llvm_cov(game: str, requests: list[Json], folder: Path) -> tuple[Lines, Lines]:
    """The lines that it counts, and those that ran."""
    raw, merged = folder / "raw", folder / "merged"
    ask(f"{game}_profiled", *requests, LLVM_PROFILE_FILE=str(raw))
    subprocess.run(["llvm-profdata", "merge", raw, "-o", merged], check=True)
    report = subprocess.check_output(["llvm-cov", "export", "-format=lcov",
                                      f"-instr-profile={merged}", BUILT / f"{game}_profiled"],
                                     text=True)
    counts, path = {}, ""
    for key, _, value in (line.partition(":") for line in report.splitlines()):
        if key == "SF":
            path = value
        elif key == "DA":
            counts[path, int(value.split(",")[0])] = int(value.split(",")[1])
    return set(counts), {place for place, count in counts.items() if count > 0}


def text_of(place: tuple[str, int]) -> str:
    return Path(place[0]).read_text().splitlines()[place[1] - 1].strip()


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(("game", "play"), [(game, play) for game in PLAYS for play in range(3)])
def test_it_agrees_with_llvm_cov(compiler: str, game: str, play: int, tmp_path: Path) -> None:
    *replies, source = covered(f"{game}_{compiler}", *PLAYS[game][play], SOURCE)
    counted = {(file["path"], line) for file in source["files"] for line in file["lines"]}
    ran = set(told(replies, "ran", "ran_rejected"))
    their_counted, their_ran = by_llvm_cov(game, PLAYS[game][play], tmp_path)
    both = counted & their_counted
    assert ran < counted and len(both) > 0.9 * len(counted)
    assert {(place, text_of(place), place in ran) for place in (ran ^ their_ran) & both} == set()


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_line_is_told_once_as_accepted_and_once_as_rejected(compiler: str) -> None:
    secret, poor = act("say", word="open sesame"), act("pay", coins=9)
    requests = [START, step(secret, secret, poor)]
    replies = covered(f"guild_{compiler}", *requests, *requests, *requests)
    accepted, rejected = told(replies, "ran"), told(replies, "ran_rejected")
    master, caught = ((GUILD, line_of("guild.cpp", mark)) for mark in ("master", "caught"))
    assert len(set(accepted)) == len(accepted) and len(set(rejected)) == len(rejected)
    assert master in accepted and master not in rejected
    assert caught in rejected and caught not in accepted
    assert set(accepted) & set(rejected) and not told(replies[4:], "ran", "ran_rejected")


def test_the_lines_of_an_action_that_is_rejected_when_its_tick_ends_are_rejected() -> None:
    reply = covered("depot", START, step(act("order", wait=0)))[1]
    assert any("cairn_ticket(tick)" in text_of(place) for place in told([reply], "ran_rejected"))
    assert not any("cairn_ticket(tick)" in text_of(place) for place in told([reply], "ran"))


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_source_has_the_games_own_files_and_functions(compiler: str) -> None:
    hello, source, *replies = covered(f"guild_{compiler}", HELLO, SOURCE, START, step(act("pay")))
    assert "coverage" in hello["can"] and "coverage_needs" not in hello
    (file,) = source["files"]
    functions = {each["name"].replace("(anonymous namespace)::", ""): each
                 for each in file["functions"]}
    pay, admit = functions["Guild::pay"], functions["Guild::admit"]
    assert file["path"] == GUILD and text_of((GUILD, pay["line"])) == "void pay(int64_t coins) {"
    assert admit["line"] < line_of("guild.cpp", "master") < admit["last"]
    assert all(each["first"] in file["lines"] for each in functions.values())
    assert len([name for name in functions if "at_least" in name]) == 1
    ran = told(replies, "ran_rejected")
    assert (GUILD, pay["first"]) in ran and (GUILD, admit["first"]) not in ran


def test_constants_come_from_the_source_and_its_headers_with_the_compared_first() -> None:
    constants = covered("guild_gcc", SOURCE)[0]["constants"]
    compared = ["open sesame", "?", ord("?"), 9001, "amulet", 0]
    others = [8000, 1000000, 0o755, 5, 77, -31, 33, 2.5, 0.125, -0.001, "tab\there",
              "// no comment", "q", "too_poor"]
    assert max(map(constants.index, compared)) < min(map(constants.index, others))
    assert not {1111, 2222, 3333, -33, "this", "raw", "guild_rates.h", "vector"} & set(constants)
    assert len(set(constants)) == len(constants) and all(len(str(each)) <= 64 for each in constants)


@pytest.mark.parametrize("name", ["/usr/include/c++", "bits"])
def test_a_dependency_is_taken_in_by_its_path_or_name(name: str) -> None:
    source = covered("guild_gcc", SOURCE, CAIRN_COVER=f"absent:{name}")[0]
    assert "stl_vector.h" in [Path(file["path"]).name for file in source["files"]]


def test_a_shared_object_is_known_before_it_runs() -> None:
    source, *replies = covered("bazaar_shared", SOURCE, *PLAYS["bazaar"][1])
    whole, *whole_replies = covered("bazaar_gcc", SOURCE, *PLAYS["bazaar"][1])
    rules = str(LIBRARY / "examples/bazaar/rules.c")
    assert source["files"] == [file for file in whole["files"] if file["path"] == rules]
    assert told(replies, "ran_rejected") == told(whole_replies, "ran_rejected") != []


@pytest.mark.parametrize("program", ["bazaar_core", "bank"])
def test_a_plain_build_names_the_flag_when_asked(program: str) -> None:
    hello, source = covered(program, HELLO, SOURCE)
    assert "coverage" not in hello["can"] and "error" in source
    assert "-fsanitize-coverage=trace-pc" in hello["coverage_needs"]
    assert "coverage_needs" not in ask(program, HELLO)[0]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_play_is_the_same_with_it_and_nothing_is_told_unasked(compiler: str) -> None:
    requests = [*PLAYS["bazaar"][2], step(act("mine"), trace=True), SAVE]
    plain = ask("bazaar_core", *requests)
    assert ask(f"bazaar_{compiler}", *requests) == plain
    assert [{key: value for key, value in reply.items() if key not in ("ran", "ran_rejected")}
            for reply in covered(f"bazaar_{compiler}", *requests)] == plain


def test_a_crash_is_told_alike_with_it() -> None:
    requests = [START, step(act("order", wait=3))]
    with_it, without = (run("depot misspelt", *requests, CAIRN_COVERAGE=wish) for wish in ("1", ""))
    assert with_it.stderr.split("SIGABRT")[1] == without.stderr.split("SIGABRT")[1]

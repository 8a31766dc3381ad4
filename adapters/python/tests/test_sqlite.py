"""SQLite behind `fallible`, in the ways in which games use it."""
import pytest
from programs import START, act, fault, names, replies, step

from cairn_adapter.wire import Json

GAME = """
import cairn_adapter.life; cairn_adapter.life.PATIENCE_SECONDS = 1000
import contextlib, sqlite3, threading, cairn_adapter as cairn
from sqlite3 import connect
CONNECT = cairn.fallible(sqlite3.connect)
class Store:
    def __init__(self, path): self.connection = sqlite3.connect(path, timeout=1000)
    def execute(self, sql): return self.connection.execute(sql).fetchall()
    def commit(self): self.connection.commit()
class State:
    def __init__(self, start):
        self.path, self.lock = start.folder / "db", threading.Lock()
        self.db = cairn.fallible(connect(self.path))
        self.db.executescript(f'''PRAGMA journal_mode = {JOURNAL}; PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS rows (player)''')
    def shared(self, tick, player):
        with self.lock, self.db:
            cursor = self.db.cursor()
            assert isinstance(cursor, sqlite3.Cursor) and cursor.connection is self.db
            cursor.execute("INSERT INTO rows VALUES (?)", [player])
            cursor.executemany("INSERT INTO rows VALUES (?)", iter([[player]]))
    def own(self, tick, player):
        db = CONNECT(self.path, timeout=1000, isolation_level=None)
        db.execute("BEGIN IMMEDIATE")
        db.executemany("INSERT INTO rows VALUES (?)", iter([[player], [player]]))
        db.commit()
    def deferred(self, tick, player):
        with contextlib.closing(CONNECT(self.path, timeout=1000)) as db, db:
            db.execute("BEGIN")
            list(db.execute("SELECT * FROM rows"))
            db.execute("INSERT INTO rows VALUES (?), (?)", [player, player])
    def inside(self, tick, player):
        store = cairn.fallible(Store(self.path))
        store.execute(f"INSERT INTO rows VALUES ({player}), ({player})")
        store.commit()
    def careful(self, tick, player):
        self.db.execute("BEGIN")
        try: self.db.execute("INSERT INTO rows VALUES (?), (?)", [player, player])
        except sqlite3.OperationalError:
            self.db.rollback()
            tick.reject("caught")
        self.db.commit()
game = cairn.Game("g", State, restart=True, concurrent=True, observe=lambda state, player: [
    row for row, in state.db.execute("SELECT * FROM rows")])
for verb in "shared own deferred inside careful".split(): game.verb(getattr(State, verb))
cairn.serve(game)
"""
LOOK: Json = {"op": "observe", "player": 1}
RESTART: Json = {**START, "restarts": 1}
CALLS = {"shared": 3, "own": 4, "deferred": 5, "inside": 2, "careful": 3}

each_journal = pytest.mark.parametrize("journal", ["DELETE", "WAL"])


def sweep(journal: str, runs: list[list[Json]]) -> list[tuple[Json, list[int]]]:
    """Each run's first reply, and its rows in the end."""
    requests = [request for run in runs for request in (START, *run, LOOK)]
    answers = iter(replies(f"JOURNAL = {journal!r}{GAME}", *requests))
    grouped = [[next(answers) for _ in range(len(run) + 2)] for run in runs]
    assert not [reply for run in grouped for reply in run if "error" in reply]
    return [(run[1], run[-1]["view"]) for run in grouped]


def points(verb: str) -> list[tuple[int, bool]]:
    return [(call, after) for call in range(1, CALLS[verb] + 1) for after in (False, True)]


@each_journal
@pytest.mark.parametrize("verb", CALLS)
def test_a_transaction_is_whole_under_any_failure_or_stop(journal: str, verb: str) -> None:
    runs = [[step(act(verb), faults=[fault(do, call, after=after)]), *[RESTART] * (do == "stop"),
             step(act(verb, 2))] for do in ("fail", "stop") for call, after in points(verb)]
    results = sweep(journal, runs)
    assert [rows for _, rows in results] == ([[2, 2]] * (2 * CALLS[verb] - 1) + [[1, 1, 2, 2]]) * 2
    assert len(results[-1][0]["calls"][0]) == CALLS[verb]
    reasons = {name for reply, _ in results for name in names(reply)}
    assert reasons == {"failed", *["caught"] * (verb == "careful")}


@each_journal
@pytest.mark.parametrize("verb", ["shared", "own", "deferred", "inside"])
def test_a_wait_for_a_held_transaction_ends_alike_every_time(journal: str, verb: str) -> None:
    runs = [[step(act(verb), act(verb, 2), faults=[fault("hold", call, after=after)]),
             step(release=0)] for call, after in points(verb)]
    results = sweep(journal, runs * 3)
    assert results == results[:len(runs)] * 3
    assert {"paused" in reply for reply, _ in results} == {False, verb != "shared"}
    for _, rows in results:
        assert sorted(rows) == [1, 1, 2, 2] or verb == "deferred" and rows in ([1, 1], [2, 2])


@pytest.mark.parametrize("verb", CALLS)
def test_a_restart_rolls_back_a_held_transaction(verb: str) -> None:
    held = step(act(verb), faults=[fault("hold", CALLS[verb])])
    (reply, rows), = sweep("DELETE", [[held, RESTART, step(act(verb, 2))]])
    assert (reply["paused"], rows) == (1, [2, 2])

"""What a wrapper must know of DB-API connections, and of SQLite's in particular."""
import contextlib
import functools
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from .life import Pause, Turn, as_a_fault, stores
from .references import games_modules

_READS_OF_A_RESULT = ("fetchone", "fetchmany", "fetchall")
_LOCKED = ("database is locked", "database table is locked")


def is_a_connection(store: object) -> bool:
    return _is_a_connection_class(type(store))  # type: ignore[arg-type]


@functools.cache
def _is_a_connection_class(kind: type) -> bool:
    return all(hasattr(kind, name) for name in ("cursor", "commit", "rollback"))


def connection_of(store: Any) -> Any:
    """Of a connection or a cursor. Any other store has None."""
    if is_a_connection(store):
        return store
    connection = getattr(store, "connection", None) if hasattr(type(store), "fetchone") else None
    return connection if is_a_connection(connection) else None


def _first_word(connection: object, arguments: Sequence[object]) -> str:
    if connection is None or not arguments or not isinstance(arguments[0], str):
        return ""
    return "".join(arguments[0].replace(";", " ").split(None, 1)[:1]).upper()


def is_no_fault_point(connection: object, name: str, arguments: Sequence[object]) -> bool:
    """No store can fail to roll back and then commit the same work, so no game is asked to cope."""
    if name == "rollback" or name in ("__exit__", "__aexit__") and arguments[0] is not None:
        return True
    return connection is not None and (
        name in ("cursor", "close", "__enter__", *_READS_OF_A_RESULT)
        or _first_word(connection, arguments) == "ROLLBACK")


def begins(connection: object, arguments: Sequence[object]) -> bool:
    return _first_word(connection, arguments) in ("BEGIN", "START", "SAVEPOINT")


def commits(connection: object, name: str, arguments: Sequence[object]) -> bool:
    return (connection is not None and name == "commit"
            or _first_word(connection, arguments) in ("COMMIT", "END"))


def error_class(store: object) -> type[OSError]:
    """An I/O error that is also the driver's own, so that a game may catch either."""
    driver: object = store
    if not is_a_connection(store):
        function = getattr(store, "func", store)
        driver = sys.modules.get(str(getattr(function, "__module__", "")).partition(".")[0])
    own = getattr(driver, "OperationalError", None)
    return _also_an_io_error(own) if isinstance(own, type) else OSError


@functools.cache
def _also_an_io_error(own: type) -> type[OSError]:
    try:
        return type(own.__name__, (own, OSError), {"__module__": own.__module__})
    except TypeError:  # Both keep members in C.
        return own


def close(store: Any) -> object:
    """A store that cannot be closed may still have a connection in a transaction."""
    if isinstance(store, type):
        return None
    for name in ("aclose", "close"):
        if hasattr(store, name):
            return getattr(store, name)()
    for connection in _sqlite_connections(store):
        connection.rollback()
    return None


def _sqlite_connections(store: object) -> list[Any]:
    return list(filter(_is_sqlites, (store, *getattr(store, "__dict__", {}).values())))


def is_in_a_transaction(store: object) -> bool:
    try:
        return any(each.in_transaction for each in _sqlite_connections(store))
    except Exception:  # It is closed, or Python is exiting.
        return False


def roll_back(store: Any) -> object:
    """For one that outlives the run."""
    return store.rollback() if is_a_connection(store) else None


def _is_sqlites(connection: object) -> bool:
    sqlite = sys.modules.get("_sqlite3")
    return sqlite is not None and isinstance(connection, sqlite.Connection)


def _for_any_thread(connect: Any) -> Any:
    @functools.wraps(connect)
    def connect_for_any_thread(*given: Any, **named: Any) -> Any:
        return connect(*given, **named if len(given) > 4 else named | {"check_same_thread": False})

    return connect_for_any_thread


def let_threads_share_sqlite() -> None:
    """A held verb has a thread of its own, but only one of them runs at a time."""
    try:
        import sqlite3
    except ImportError:
        return
    usual, shared = sqlite3.connect, _for_any_thread(sqlite3.connect)
    for module in (sqlite3, *games_modules()):
        vars(module).update({key: shared for key, each in vars(module).items() if each is usual})
    for wrapper in stores:
        if wrapper._cairn_target is usual:
            object.__setattr__(wrapper, "_cairn_target", shared)


def call_in_turn(turn: Turn, connection: Any, name: str, call: "functools.partial[Any]") -> Any:
    """While turns overlap, SQLite is asked to say that it is locked, and not to wait."""
    runner, stage = turn.runner, turn.life.stage
    if not (runner and stage and _is_sqlites(connection)):
        return call()
    # A script that is refused half way cannot be sent again.
    can_retry = len(stage.unended) > 1 and name != "executescript"
    if name == "executemany":
        call = functools.partial(call.func, call.args[0], *map(list, call.args[1:]))
    if name == "__exit__":  # It would roll back if the commit were refused.
        call = functools.partial(connection.commit)
    while True:
        try:
            with _without_waiting(connection) if can_retry else contextlib.nullcontext():
                return call()
        except connection.OperationalError as error:
            if not str(error).startswith(_LOCKED):
                raise
            if runner.last_try or not (can_retry and runner.can_block()):
                if name == "__exit__":
                    connection.rollback()
                runner.last_try = False  # A game that tries again must let the others go on.
                as_a_fault(error)
                raise
        runner.block(Pause.WAITING)


@contextlib.contextmanager
def _without_waiting(connection: Any) -> Iterator[None]:
    cursor = sys.modules["_sqlite3"].Cursor(connection)
    (milliseconds,), = cursor.execute("PRAGMA busy_timeout")
    cursor.execute("PRAGMA busy_timeout = 0").fetchall()
    try:
        yield
    finally:
        cursor.execute(f"PRAGMA busy_timeout = {milliseconds}").fetchall()

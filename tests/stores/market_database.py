"""The market's SQLite file, with a connection for each request."""
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from common import bug, cairn

T = TypeVar("T")

SCHEMA = """
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE characters (player INTEGER PRIMARY KEY, gold INTEGER, items TEXT);
CREATE TABLE accounts (player INTEGER PRIMARY KEY, gold INTEGER);
CREATE TABLE letters (number INTEGER PRIMARY KEY AUTOINCREMENT, sender INTEGER, recipient INTEGER,
                      item INTEGER, kind TEXT, age INTEGER DEFAULT 0);
CREATE TABLE serials (last INTEGER);
CREATE TABLE receipts (key TEXT PRIMARY KEY);
INSERT INTO characters VALUES (1, 50, '[[1, "sword"]]'), (2, 50, '[[2, "shield"]]'), (3, 50, '[]');
INSERT INTO accounts VALUES (1, 20), (2, 20), (3, 20);
INSERT INTO serials VALUES (2);
COMMIT;
"""


def insist(call: Callable[[], T]) -> T:
    """For what is safe to repeat, and must be done before the server can go on."""
    while True:
        with suppress(sqlite3.OperationalError):
            return call()


class Database:
    def __init__(self, folder: str | Path) -> None:
        self.file = Path(folder) / "market.db"
        is_new = not self.file.exists()
        # While one connection stays open, the others do not checkpoint as they close.
        self.keeper = self.connect()
        if is_new:
            self.keeper.executescript(SCHEMA)
        self.keeper.execute("SELECT * FROM serials").fetchall()

    def connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.file, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = OFF")
        return cairn.fallible(db, error=sqlite3.OperationalError)

    def connection(self) -> AbstractContextManager[sqlite3.Connection]:
        """Each statement commits by itself."""
        return closing(self.connect())

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.connection() as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Raises only if nothing was stored: a receipt tells what became of a failed commit."""
        key = uuid.uuid4().hex
        with self.connection() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db  # If this raises, closing the connection rolls back.
            db.execute("INSERT INTO receipts VALUES (?)", (key,))
            try:
                db.commit()
            except sqlite3.OperationalError:
                db.rollback()
                if bug("commit_in_doubt") or not insist(lambda: self.has_receipt(key)):
                    raise

    def has_receipt(self, key: str) -> bool:
        return bool(self.rows("SELECT 1 FROM receipts WHERE key = ?", key))

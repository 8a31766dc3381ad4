"""What a game is given to begin a run with."""
import os
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .tick import Report, Tick
from .wire import Json

if TYPE_CHECKING:
    from pathlib import Path


def _remove(folder: str, maker: int) -> None:
    if os.getpid() == maker:  # A forked child leaves it to its parent.
        import shutil
        shutil.rmtree(folder, ignore_errors=True)


class Folder:
    """Where a run's files are. If none is given, it is a temporary one that goes with this."""

    def __init__(self, given: "str | os.PathLike[str] | None" = None) -> None:
        self._path = given and os.fspath(given)
        self.path_in_use: str | None = None

    def open(self) -> "Path":
        from pathlib import Path
        if not self._path:
            import tempfile
            self._path = tempfile.mkdtemp(prefix="cairn-")
            weakref.finalize(self, _remove, self._path, os.getpid())
        self.path_in_use = str(Path(self._path))
        return Path(self._path)


@dataclass(frozen=True, init=False)
class Start:
    """Only its fields are saved with a state that keeps it."""
    seed: int
    setup: Json
    pack: Mapping[str, str]
    rules: int

    def __init__(self, seed: int, setup: Json | None = None, pack: Mapping[str, str] | None = None,
                 rules: int = 1, *, folder: "str | os.PathLike[str] | Folder | None" = None,
                 restarts: int = 0, report: Report | None = None) -> None:
        vars(self).update(
            seed=seed, setup={} if setup is None else setup, pack={} if pack is None else pack,
            rules=rules, _folder=folder if isinstance(folder, Folder) else Folder(folder),
            _restarts=restarts, _report=report, _tick=Tick(report))

    @property
    def folder(self) -> "Path":
        """Empty when the run begins, and kept across its restarts."""
        folder: Folder = vars(self)["_folder"]
        return folder.open()

    @property
    def restarts(self) -> int:
        return int(vars(self).get("_restarts", 0))

    @property
    def tick(self) -> Tick:
        """For the ledger's entries of a restart, such as a shop that is stocked anew."""
        tick: Tick = vars(self)["_tick"]
        return tick

    def again(self) -> "Start":
        """A copy, with a tick of its own."""
        return self.for_run(self.pack, vars(self)["_report"])

    def for_run(self, pack: Mapping[str, str], report: Report) -> "Start":
        return Start(self.seed, self.setup, self.pack or pack, self.rules,
                     folder=vars(self)["_folder"], restarts=self.restarts, report=report)

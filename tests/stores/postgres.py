"""A PostgreSQL server of our own, on loopback, in a folder that is thrown away."""
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
SETTINGS = {"listen_addresses": HOST, "unix_socket_directories": "", "fsync": "off",
            "synchronous_commit": "off", "full_page_writes": "off", "jit": "off",
            "shared_buffers": "32MB", "autovacuum_naptime": "5s"}


def programs() -> Path:
    """Debian keeps them off the PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not folders:
        raise SystemExit("There is no PostgreSQL server here: run `ci/setup stores`.")
    return folders[-1].parent


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def is_ready(data: Path) -> bool:
    try:
        return "ready" in (data / "postmaster.pid").read_text().split()
    except FileNotFoundError:
        return False


@contextmanager
def running_server() -> Iterator[str]:
    """Gives its URL. The password keeps the machine's other users out."""
    with tempfile.TemporaryDirectory(prefix="cairn-postgres-") as folder:
        data, log, secret = (Path(folder, name) for name in ("data", "log", "password"))
        password, port = secrets.token_hex(16), free_port()
        secret.write_text(password)
        as_owner: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # The server refuses to run as root.
            as_owner |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
            for path in (Path(folder), secret):
                shutil.chown(path, "nobody")
        subprocess.run([programs() / "initdb", "--pgdata", data, "--username", "raid", "--no-sync",
                        "--auth", "md5", "--pwfile", secret, "--no-locale", "--encoding", "UTF8"],
                       stdout=subprocess.DEVNULL, check=True, **as_owner)
        # setpriv has the kernel stop the server if this process is killed outright.
        command = ["setpriv", "--pdeathsig", "QUIT", str(programs() / "postgres"), "-D", str(data),
                   "-p", str(port), *(f"--{name}={value}" for name, value in SETTINGS.items())]
        with (log.open("w") as errors,
              subprocess.Popen(command, stderr=errors, start_new_session=True,
                               **as_owner) as server):
            try:
                while not is_ready(data):
                    if server.poll() is not None:
                        raise SystemExit(f"PostgreSQL did not start:\n{log.read_text()}")
                    time.sleep(0.05)
                yield f"postgres://raid:{password}@{HOST}:{port}/postgres?sslmode=disable"
            finally:
                server.send_signal(signal.SIGQUIT)
                server.wait()

"""The examples, as ci/libraries/java has built them."""
import shlex
from pathlib import Path

from languages import BUILT, LANGUAGES

GSON = "/usr/share/java/gson.jar"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
PYTHON_BAZAAR = next(each.bazaar for each in LANGUAGES if each.name == "python")


def words(main: str, *flags: str) -> list[str]:
    return ["java", *QUICK_START, "-cp", f"{BUILT}/java:{GSON}", main, *flags]


def bazaar(*flags: str) -> str:
    return shlex.join(words("bazaar.Adapter", *flags))


def bank(*flags: str) -> str:
    return shlex.join(words("bank.Bank", *flags))


def fuzz(command: str, findings: Path, runs: int) -> list[str]:
    return ["fuzz", "--seed", "1", "--jobs", "1", "--first", "--runs", str(runs),
            "--out", str(findings), "--exec", command]

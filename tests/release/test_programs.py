"""The archive and the Debian package."""
import re

from artifacts import RELEASE, artifact
from languages import ROOT, run
from test_front_page import finds_the_real_bug
from test_readmes import must


def test_every_artifact_has_the_one_version_and_its_sum(user):
    version = run([str(ROOT / "packaging/version")]).stdout.strip()
    names = [file.name for file in RELEASE.rglob("*") if file.is_file()]
    assert {found for name in names for found in re.findall(r"\d+\.\d+\.\d+", name)} == {version}
    assert f"ARG VERSION={version}\n" in artifact("Containerfile").read_text()
    must(f"cairn --version | grep -F {version} && sha256sum --check SHA256SUMS", RELEASE, user)


def test_the_archive_finds_the_readmes_bug(user, tmp_path):
    finds_the_real_bug(artifact("cairn-adapter-*.tgz"), tmp_path, user)


def test_the_archive_needs_nothing_else(unpacked):
    must("""bare() { unshare --map-root-user --root . "$@"; }
         bare /bin/cairn record --seed 1 --bots 2 -o run.cairn
         bare /bin/cairn replay run.cairn --deep --require state,invariants
         bare /bin/cairn fuzz --seed 1 --runs 100
         bare /bin/cairn-sim <<<'{"op":"hello","protocol":1}' | grep '"game":"cave"'""",
         unpacked, {})


def test_the_debian_package_finds_the_readmes_bug(user, tmp_path):
    must(f"""dpkg-deb --field '{artifact('*.deb')}' Depends | grep 'libcapnp.*libzstd'
         dpkg-deb --extract '{artifact('*.deb')}' root""", tmp_path, {})
    settings = {"PATH": f"{tmp_path}/root/usr/bin:{user['PATH']}"}
    finds_the_real_bug(artifact("cairn-adapter-*.tgz"), tmp_path, settings)


def test_its_libraries_link_into_a_shared_one(tmp_path):
    must(f"""dpkg-deb --extract '{artifact('*.deb')}' root
         find root -name 'libcairn_*.a' | grep . > libraries
         g++ -shared -o game.so -Wl,--whole-archive @libraries -Wl,--no-whole-archive""",
         tmp_path, {})

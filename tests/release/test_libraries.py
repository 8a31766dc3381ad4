"""Each library is installed from its package alone, and plays the quick start of its README."""
import shutil

import pytest
from languages import ADAPTERS
from test_front_page import block_of_the_readme
from test_readmes import must, scripts, shell

PYTHON = """/usr/bin/python3 -m venv venv && . venv/bin/activate
            pip install --no-index "$RELEASE"/*.whl"""
INSTALL = {
    "python": PYTHON,
    "typescript": 'npm install --no-audit --no-fund "$RELEASE"/cairn-adapter-*.tgz',
    "go": """export GOMODCACHE=$PWD/_modules GOFLAGS='-modcacherw -buildvcs=false'
             go mod init purse
             GOPROXY=file://$RELEASE/go-proxy GONOSUMDB=cairn.example \\
               go get cairn.example/adapter@latest""",
    "csharp": """export NUGET_PACKAGES=$PWD/../nuget
                 dotnet new console --name Purse --output . --no-restore
                 dotnet add package Cairn.Adapter --version '*' --no-restore
                 dotnet restore --source "$RELEASE" """,
    "java": 'export CLASSPATH=$(echo "$RELEASE"/*.jar):/usr/share/java/gson.jar:.',
    "c": 'tar -xzf "$RELEASE"/cairn-c-*.tar.gz --strip-components 1',
    "lua": """luarocks install --tree lua_modules "$RELEASE"/*.rock
              eval "$(luarocks path --tree lua_modules)" """,
    "godot": 'touch project.godot && unzip "$RELEASE"/cairn-godot-*.zip',
}


@pytest.mark.parametrize("name", INSTALL)
def test_the_quick_start_runs(name, user, tmp_path):
    if name == "godot" and not shutil.which("godot"):
        pytest.skip("there is no godot on the PATH")
    shutil.copy(ADAPTERS / "csharp/nuget.config", tmp_path)
    (tmp_path / "game").mkdir()
    must("\n".join([INSTALL[name], *scripts(name, "Quick start")]), tmp_path / "game", user)


def test_the_wheel_finds_the_bug_of_the_readmes_game(user, tmp_path):
    (tmp_path / "camp.py").write_text(block_of_the_readme("python"))
    done = shell(f"{PYTHON}\ncairn fuzz --exec 'python3 camp.py' --seed 1", tmp_path, user)
    assert done.returncode == 1 and "1 ore came from nowhere" in done.stdout


def test_the_unity_package_has_its_manifest_and_assembly(user, tmp_path):
    must("""tar -xzf "$RELEASE"/cairn.adapter-*.tgz
         jq -e '.name == "cairn.adapter"' package/package.json
         test -s package/Runtime/Cairn.Adapter.dll""", tmp_path, user)


def test_the_luanti_package_finds_the_bug_of_its_readme(user, tmp_path):
    done = shell(f"""tar -xzf "$RELEASE"/cairn-luanti-*.tar.gz --strip-components 1
        server=$('{ADAPTERS}/luanti/tests/unpack-server' bookworm minetest-server \\
                 minetest-mod-currency)
        luanti/cairn-luanti --server "$server" --mod currency --node barter \\
          fuzz --seed 1 --runs 200 --first""", tmp_path, user)
    assert done.returncode == 1 and "vanished" in done.stdout, done.stdout + done.stderr

import os

import pytest
from artifacts import artifact
from test_readmes import must


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    must(f"tar -xzf '{artifact('cairn-*-linux-*.tar.gz')}' --strip-components 1", folder, {})
    return folder


@pytest.fixture
def user(unpacked):
    """The settings of one who has the archive's programs, and the release in $RELEASE."""
    return {"PATH": f"{unpacked}/bin:{os.environ['PATH']}",
            "RELEASE": str(artifact("SHA256SUMS").parent)}

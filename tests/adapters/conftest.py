import pytest
from languages import LANGUAGES


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test that takes a `language` runs once for each."""
    if "language" in metafunc.fixturenames:
        metafunc.parametrize("language", LANGUAGES, ids=[each.name for each in LANGUAGES])

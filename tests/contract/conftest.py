"""A test here that takes `client` or `url` runs once on each transport."""

from tests.conftest import TRANSPORTS


def pytest_generate_tests(metafunc):
    if "url" in metafunc.fixturenames:
        metafunc.parametrize("url", TRANSPORTS, indirect=True)

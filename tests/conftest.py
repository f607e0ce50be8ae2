"""Fixtures that every test folder may use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_sessionfinish(session):
    if session.config.getoption("--no-skips"):
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        if skipped := reporter.stats.get("skipped"):
            reporter.write_line(f"\n--no-skips: {len(skipped)} skipped, so the run fails", red=True)
            session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def checkout_on_path():
    """Child processes import this checkout, wherever they run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture(scope="session")
def shared():
    """The folder of real books and labelled texts beside the checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def program():
    """`program("jing")` is the path of an outside program."""
    return lambda name: shutil.which(name) or pytest.skip(f"needs the program {name}")


@pytest.fixture(scope="session")
def cli():
    """`cli("adorn", path, "-o", folder)` runs a command in this process and gives click's `Result`."""
    from click.testing import CliRunner

    from adorner.cli.main import cli

    return lambda *args, **kwargs: CliRunner().invoke(cli, list(map(str, args)), catch_exceptions=False, **kwargs)


@pytest.fixture(scope="session")
def adorner_process():
    """Like `cli`, but in a process of its own, and gives a `CompletedProcess` of bytes."""

    def run(*args, **kwargs):
        return subprocess.run([sys.executable, "-m", "adorner", *map(str, args)], capture_output=True, **kwargs)

    return run

"""Fixtures that every test may use."""

import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from fhir_proposals.cli.main import cli

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the processes that tests interrupt would
# inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def run():
    """Run the command line in this process. A traceback fails the test."""

    def invoke(*arguments, input=None, env=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(cli, words, input=input, env=env, catch_exceptions=False)

    return invoke


@pytest.fixture(scope="session")
def cases():
    """The folder of outside test cases, which are not part of this project."""
    if not (named := os.environ.get("FHIR_PROPOSALS_CASES")):
        pytest.skip("This needs outside test cases: set FHIR_PROPOSALS_CASES to their folder.")
    # `.ci/run` always names a folder, so there a missing one is a failure and never a skip.
    if not Path(named, "hl7").is_dir():
        pytest.fail(f"FHIR_PROPOSALS_CASES is {named}, which holds no hl7/.")
    return Path(named)

import pytest

from harness.lab import Lab
from targets import Target


@pytest.fixture
def target(lab: Lab) -> Target:
    return Target(lab)

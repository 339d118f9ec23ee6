"""Outside programs that open what nnstep writes."""

import os
import shutil

import pytest


def need(program, *other_names):
    """The program's path. Without it the test skips; or fails, where NNSTEP_REQUIRE_PROGRAMS is set."""
    for name in (program, *other_names):
        if path := shutil.which(name):
            return path
    give_up = pytest.fail if os.environ.get("NNSTEP_REQUIRE_PROGRAMS") else pytest.skip
    return give_up(f"{program} is not installed")

"""Tests that need a program from outside Python."""

import os
import shutil

import pytest


def require(*programs):
    """Skip without them, except in CI, where a skipped test would pass for a green one."""
    if missing := [program for program in programs if not shutil.which(program)]:
        reason = f"needs {' and '.join(missing)} on the PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)

"""What some tests need of the machine."""

import os
import shutil

import pytest

IS_LONG = bool(os.environ.get("ESTOCADE_LONG_TESTS"))


def program(*names):
    """The path of the first that is installed. Without any, the test is skipped, but in CI it fails."""
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    if found := next(filter(None, (shutil.which(name, path=path) for name in names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

"""Where the app keeps what is not beside a fight. All of it follows the XDG variables, on macOS too."""

import os
from pathlib import Path

from platformdirs.unix import Unix

from rules.systems import FAMILIES, family_of

_FOLDERS = Unix("estocade")


def config_file() -> Path:
    return _FOLDERS.user_config_path / "config.toml"


def fights_folder() -> Path:
    return _FOLDERS.user_data_path / "fights"


def spare_folder() -> Path:
    """Rescue copies go here when the disk that is full is also that of the app's own folder."""
    return Path(os.environ.get("TMPDIR") or "/tmp").absolute() / f"estocade-{os.getuid()}"


def library_name(system: str) -> str:
    """The systems of one family share their library, under the name of the first."""
    members = FAMILIES.get(family_of(system), (system,))
    return members[0]


def library_file(system: str) -> Path:
    return _FOLDERS.user_data_path / "bestiary" / f"{library_name(system)}.toml"


def recent_file() -> Path:
    return _FOLDERS.user_state_path / "recent.toml"

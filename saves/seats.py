"""The tokens of the players' seats. Each has a file that only this user can read, far from any save."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from saves.disk import folders
from saves.disk.atomic import Stamp, make_folder, replace_file, stamp_of

_TOKEN_BYTES = 18


def token_for(lasting_id: str) -> str:
    """Gives that PC's token, which is made when it is first asked for."""
    seat = _read(_file_for(lasting_id))
    if seat is None:
        return new_token(lasting_id)
    return seat[0]


def new_token(lasting_id: str) -> str:
    """Any earlier token of that PC stops working."""
    path = _file_for(lasting_id)
    make_folder(path.parent)
    path.parent.chmod(0o700)
    path.touch()
    path.chmod(0o600)  # the file that replaces it keeps its mode
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    replace_file(path, [f"{token}\n{lasting_id}".encode()])
    return token


class Tokens:
    """Every seat's token, as of the last `refresh`."""

    def __init__(self) -> None:
        self._stamp: Stamp | None = None
        self._seats: list[tuple[str, str]] = []

    def owner_of(self, token: str) -> str | None:
        """Gives the lasting id of its PC. The time that this takes says nothing of any token."""
        owner = None
        for known, lasting_id in self._seats:
            if secrets.compare_digest(known.encode(), token.encode(errors="replace")):
                owner = lasting_id
        return owner

    def refresh(self) -> bool:
        """Says whether any token has changed."""
        stamp = stamp_of(folders.seats_folder())
        if stamp == self._stamp:
            return False
        self._stamp = stamp
        seats = map(_read, folders.seats_folder().glob("*.token"))
        self._seats = [seat for seat in seats if seat]
        return True


def _file_for(lasting_id: str) -> Path:
    return folders.seats_folder() / f"{hashlib.sha256(lasting_id.encode()).hexdigest()[:32]}.token"


def _read(path: Path) -> tuple[str, str] | None:
    """Gives the token and the lasting id, unless the file is missing or damaged."""
    with suppress(OSError, ValueError):
        token, lasting_id = path.read_text(encoding="utf-8").split("\n", 1)
        if len(token) >= _TOKEN_BYTES:
            return token, lasting_id
    return None

"""A game as the bytes of its save."""

from dataclasses import replace
from functools import lru_cache
from zlib import crc32

import msgspec
import tomli_w

from rules import limits
from rules.fight.events import Entry
from rules.fight.state import Creature
from rules.refusal import Refusal
from saves.game import Game
from saves.save import tables
from saves.save.chunks import Chunk, array_item
from saves.text.decoding import LARGEST_FILE

FORMAT = 1
END = b"\n[end]\n"
_END_SIZE = 200
_BLOCK = 100
_checksum = lru_cache(maxsize=512)(crc32)  # of a block, after those before it


def pieces_of(game: Game) -> list[bytes]:
    """The closing table proves that the file is whole, and that its history is as the app wrote it."""
    pieces, checksum, blocks = _history(game), 0, len(game.entries) // _BLOCK
    for block in pieces[:blocks]:
        checksum = _checksum(block, checksum)
    history, checksum = b"".join(pieces), crc32(b"".join(pieces[blocks:]), checksum)
    end = tomli_w.dumps({"history_bytes": len(history), "history_checksum": checksum})
    return [_state(game), history, END, end.encode()]


def within_the_limit(game: Game) -> Game:
    """The app never writes a save that it would refuse to open. Old undo steps go first."""
    excess = len(_state(game)) + sum(map(len, _history(game))) + _END_SIZE - LARGEST_FILE
    dropped = 0
    while excess > 0:
        if dropped >= len(game.undos) - 1:
            raise Refusal("file.would-be-too-large", megabytes=limits.FILE_MEGABYTES)
        excess -= len(game.undos[dropped].text)
        dropped += 1
    return replace(game, undos=game.undos[dropped:]) if dropped else game


def _history(game: Game) -> list[bytes]:
    settled = len(game.entries) // _BLOCK * _BLOCK
    blocks = [_joined(game.entries[start : start + _BLOCK]) for start in range(0, settled, _BLOCK)]
    return blocks + [entry.text for entry in game.entries[settled:]] + [step.text for step in game.undos + game.redos]


@lru_cache(maxsize=512)
def _joined(entries: tuple[Chunk[Entry], ...]) -> bytes:
    """Only the end of the log changes, so the rest is joined once, a block at a time."""
    return b"".join([entry.text for entry in entries])


def _state(game: Game) -> bytes:
    head = {"format": FORMAT, **tables.head_of(game.fight)}
    if game.origin:
        head["prep"] = tables.table_of(game.origin)
    return b"".join([_head(msgspec.json.encode(head)), *map(_creature, game.fight.creatures)])


@lru_cache(maxsize=1)
def _head(packed: bytes) -> bytes:
    """Most actions leave it as it was. It comes packed, since a table cannot be a cache's key."""
    return tomli_w.dumps(msgspec.json.decode(packed)).encode()


@lru_cache(maxsize=2 * limits.CREATURES)
def _creature(creature: Creature) -> bytes:
    return array_item("creature", creature)

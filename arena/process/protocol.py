"""Messages to an agent's process are pickles. Its replies are untrusted, so they are JSON lines.

request    (number, operation, arguments), after its length
reply      [number, value]   or   [number, kind of forfeit, message, traceback]

A message crosses at every move, so the encoders are made once and called directly.
"""

import json
import os
import pickle
import threading
from typing import Any

from arena.process.forfeit import KINDS, Forfeit

MAX_REPLY = 2**20
COMPILING, COMPILED = b"compiling\n", b"compiled\n"
"""Lines that may come before a reply, around the time in which the arena compiled some code."""

_HEADER = 4
_CHUNK = 2**16
_to_json = json.encoder.c_make_encoder(  # type: ignore[attr-defined]
    None,
    json.JSONEncoder().default,
    json.encoder.encode_basestring_ascii,
    None,
    ":",
    ",",
    False,
    False,
    True,
)
_from_json = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


class _Pickler(threading.local):
    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.write = self.pieces.append
        pickler = pickle.Pickler(self, pickle.HIGHEST_PROTOCOL)
        # Without the memo, the bytes don't tell which objects are shared, which may be a secret.
        pickler.fast = True
        self.dump = pickler.dump


_pickler = _Pickler()


def pickled(value: object) -> bytes:
    """The bytes in which a value reaches an agent."""
    pieces = _pickler.pieces
    try:
        _pickler.dump(value)
        return b"".join(pieces)
    finally:
        pieces.clear()


def encode_request(request: object) -> bytes:
    body = pickled(request)
    return len(body).to_bytes(_HEADER) + body


def read_request(pipe: int) -> Any:
    """The next request, or None once the host has gone. The host sends one at a time."""
    data = os.read(pipe, _CHUNK)
    if missing := _HEADER + int.from_bytes(data[:_HEADER]) - len(data):
        pieces = [data]
        while missing > 0 and pieces[-1]:
            pieces.append(os.read(pipe, _CHUNK))
            missing -= len(pieces[-1])
        if missing:
            return None
        data = b"".join(pieces)
    return pickle.loads(data[_HEADER:])


def encode_reply(number: int, value: Any) -> bytes:
    return "".join([*_to_json((number, value), 0), "\n"]).encode()


def encode_forfeit(number: int, forfeit: Forfeit) -> bytes:
    return f"{json.dumps([number, forfeit.kind, forfeit.message, forfeit.traceback])}\n".encode()


def decode_reply(line: bytes, number: int) -> Any:
    """The value that answers request `number`, or a Forfeit that the process reports.

    Raises Forfeit if the line is neither.
    """
    if len(line) > MAX_REPLY:
        raise Forfeit("illegal", f"sent a reply of over {MAX_REPLY:,} bytes")
    try:
        reply, _ = _from_json(line.decode(), 0)
    except (ValueError, RecursionError, StopIteration):
        reply = None
    if type(reply) is list and len(reply) == 2 and reply[0] == number:
        return reply[1]
    match reply:
        case [int(answered), kind, str(message), str() | None as trace] if (
            answered == number and kind in KINDS
        ):
            return Forfeit(kind, message, trace)
    raise Forfeit("illegal", f"sent a malformed reply: {line[:60]!r}")

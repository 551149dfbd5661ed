"""Messages to an agent's process are pickles. Its replies are untrusted, so they are JSON lines.

request    (number, operation, arguments)
reply      [number, value]   or   [number, kind of forfeit, message, traceback]
"""

import io
import json
import pickle
from typing import Any

from arena.process.forfeit import KINDS, Forfeit

MAX_REPLY = 2**20
COMPILING, COMPILED = b"compiling\n", b"compiled\n"
"""Lines that may come before a reply, around the time in which the arena compiled some code."""

_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_decode = json.JSONDecoder().raw_decode


def encode_request(request: object) -> bytes:
    pickler = pickle.Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    # Without the memo, the bytes don't tell which objects are shared, which might tell a secret.
    pickler.fast = True
    pickler.dump(request)
    return buffer.getvalue()


def encode_reply(number: int, outcome: Any) -> bytes:
    if isinstance(outcome, Forfeit):
        reply = [number, outcome.kind, outcome.message, outcome.traceback]
    else:
        reply = [number, outcome]
    return f"{_encode(reply)}\n".encode()


def decode_reply(line: bytes, number: int) -> Any:
    """The value that answers request `number`, or a Forfeit that the process reports.

    Raises Forfeit if the line is neither.
    """
    if len(line) > MAX_REPLY:
        raise Forfeit("illegal", f"sent a reply of over {MAX_REPLY:,} bytes")
    try:
        reply, _ = _decode(line.decode())
    except (ValueError, RecursionError):
        reply = None
    match reply:
        case [int(answered), value] if answered == number:
            return value
        case [int(answered), kind, str(message), str() | None as trace] if (
            answered == number and kind in KINDS
        ):
            return Forfeit(kind, message, trace)
    raise Forfeit("illegal", f"sent a malformed reply: {line[:60]!r}")

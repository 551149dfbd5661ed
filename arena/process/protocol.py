"""Messages to an agent's process are pickles. Its replies are untrusted, so they are JSON."""

import io
import json
import pickle
from typing import IO, Any

from arena.process.forfeit import KINDS, Forfeit

MAX_REPLY = 2**20
END_OF_MATCH = b"\0arena: end of match\0"
"""Written to the process's output, to tell the host where one match's output ends."""


def encode_request(request: object) -> bytes:
    pickler = pickle.Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    # Without the memo, the bytes don't tell which objects are shared, which might tell a secret.
    pickler.fast = True
    pickler.dump(request)
    return buffer.getvalue()


def write_reply(pipe: IO[bytes], number: int, outcome: Any) -> None:
    if isinstance(outcome, Forfeit):
        body = {"forfeit": [outcome.kind, outcome.message, outcome.traceback]}
    else:
        body = {"value": outcome}
    pipe.write(json.dumps({"number": number, **body}).encode() + b"\n")
    pipe.flush()


def decode_reply(line: bytes, number: int) -> Any:
    """The value that answers request `number`, or a Forfeit that the process reports.

    Raises Forfeit if the line is neither.
    """
    if len(line) > MAX_REPLY:
        raise Forfeit("illegal", f"sent a reply of over {MAX_REPLY:,} bytes")
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    match reply:
        case {"number": int(answered), "value": value} if answered == number:
            return value
        case {"number": int(answered), "forfeit": [kind, str(message), str() | None as trace]} if (
            answered == number and kind in KINDS
        ):
            return Forfeit(kind, message, trace)
    raise Forfeit("illegal", f"sent a malformed reply: {line[:60]!r}")

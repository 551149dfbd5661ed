import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from arena.process.forfeit import Forfeit
from arena.process.protocol import decode_reply
from tests.strategies import JSON


@given(st.binary() | JSON.map(lambda v: json.dumps([1, v, v]).encode()))
@example(b"[" * 10**5)
@example(b'[1, "error", "", null]')
@example(b"[2, 0]")
@example(b"[" + b"9" * 10**4 + b", 0]")
def test_a_reply_that_is_not_ours_is_a_forfeit(line):
    with pytest.raises(Forfeit) as raised:
        decode_reply(line, 1)
    assert raised.value.kind == "illegal"

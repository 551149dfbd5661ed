from hypothesis import given

from arena.text.escaping import printable, storable
from tests.strategies import ANY_TEXT


@given(ANY_TEXT)
def test_any_text_can_be_stored_and_shown(text):
    assert b"\0" not in storable(text).encode()
    assert not [byte for byte in printable(text).encode() if byte < 0x20 or byte == 0x7F]

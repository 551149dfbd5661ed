"""Makes untrusted text safe to store and to print."""

_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029")


def storable(text: str, limit: int | None = None) -> str:
    """Text that SQLite can hold: no NUL, no lone surrogate, and at most `limit` characters."""
    if limit is not None and len(text) > limit:
        text = f"{text[: limit // 2]} [...] {text[-limit // 2 + 7 :]}"
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


def printable(text: str, *, lines: bool = False) -> str:
    """Text that can't steer a terminal: control characters are written as escapes."""
    if text.isprintable():
        return text
    kept = "\n\t" if lines else ""
    return "".join(
        ascii(char)[1:-1] if _steers(char) and char not in kept else char
        for char in text.replace("\r\n", "\n")
    )


def _steers(char: str) -> bool:
    code = ord(char)
    return code < 0x20 or 0x7F <= code < 0xA0 or 0xD800 <= code < 0xE000 or char in _REORDERING

"""The ways in which an agent loses a match without being outplayed."""

from typing import Literal, get_args

from arena.text.escaping import storable
from arena.text.tracebacks import MAX_TRACEBACK, describe_error, plugin_traceback

Kind = Literal["timeout", "crash", "illegal", "memory", "resigned"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_MAX_MESSAGE = 600


class Forfeit(Exception):
    def __init__(self, kind: Kind, message: str, trace: str | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = storable(message, _MAX_MESSAGE)
        self.traceback = trace and storable(trace, MAX_TRACEBACK)

    def advised(self, advice_if_late: str) -> str:
        """The message, with the advice added to a timeout's."""
        is_due = advice_if_late and self.kind == "timeout" and advice_if_late not in self.message
        return f"{self.message}; {advice_if_late}" if is_due else self.message

    @classmethod
    def from_exception(cls, error: BaseException) -> "Forfeit":
        if isinstance(error, Forfeit):
            return error
        kind: Kind = "memory" if isinstance(error, MemoryError) else "crash"
        return cls(kind, describe_error(error), plugin_traceback(error))


class Resignation(Forfeit):
    """An agent has given up. It leaves the match as by a forfeit, but is stored as a loss."""

    def __init__(self) -> None:
        super().__init__("resigned", "resigned")

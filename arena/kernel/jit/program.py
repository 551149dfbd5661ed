"""An object's methods as machine code: translated, found in the cache or compiled, and loaded."""

import ctypes
import hashlib
import json
import mmap
import threading
from array import array
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from arena.kernel import native
from arena.kernel.jit.captures import Captures, fingerprint, kind_or_none
from arena.kernel.jit.control import HEAP_BYTES, Control
from arena.kernel.jit.division import strict_division
from arena.kernel.jit.scopes import Unset
from arena.kernel.jit.source import NotCompilable
from arena.kernel.jit.translate import Translation
from arena.kernel.jit.trees import outline
from arena.kernel.jit.values import NONE, Kind, Layout, words_in
from arena.text.source import hash_source

Entries = Mapping[str, int]
"""The methods to compile, each with the result that it gives once Python has raised.

They take and return words.
"""

_REFUSED = b"refused\n"


class _GaveUp(Exception):
    pass


class Program:
    """Loaded code. It runs on behalf of one owner at a time: the last that it was bound to."""

    def __init__(self, captures: Captures, entries: Mapping[str, int], code: bytes) -> None:
        self._captures, self._arities = captures, entries
        self.addresses = native.link(code, ["control_address", *entries])
        self._control = Control.from_address(self.function("control_address")())
        self._offsets = _offsets(captures)
        self._slots = array("q", [0] * sum(words_in(kind) for _, kind in self._offsets.values()))
        self._layouts: dict[int, tuple[bytes, Layout]] = {}
        self._on_giving_up = self._call_in_python  # The control holds only its `id`.
        self._control.slots, self._control.heap = self._slots.buffer_info()[0], _heap()[0]
        self._control.python = id(self._on_giving_up)
        self.owner: Any = None
        self._is_on_trial = False

    def function(self, name: str) -> Any:
        return _prototype(self._arities.get(name, 0))(self.addresses[name])

    def bind(self, owner: Any) -> bool:
        """Read the owner's data afresh, if the code fits it."""
        values = self._captures.read(owner)
        if values is None:
            return False
        changed = {}
        for number, kind in self._captures.slots.items():
            mark = fingerprint(values[number])
            if number not in self._layouts or self._layouts[number][0] != mark:
                if kind is None or kind_or_none(values[number]) != kind:
                    return False
                changed[number] = mark, Layout(values[number], kind)
        for number, (_, layout) in changed.items():
            if number in self._offsets:
                start = self._offsets[number][0]
                self._slots[start : start + len(layout.words)] = layout.words
        self._layouts |= changed
        self.owner, self._control.is_stale = owner, False
        return True

    def serve(self, owner: Any) -> None:
        """Serve this owner: in Python, if it has changed so that the code no longer fits."""
        if not self.bind(owner):
            self.owner, self._control.is_stale = owner, True

    def attempt(self, name: str, *arguments: int) -> int | None:
        """The compiled code's own result, or None if it gives up."""
        self._is_on_trial = True
        try:
            result: int = self.function(name)(*arguments)
        except _GaveUp:
            return None
        finally:
            self._is_on_trial = False
        return result

    def _call_in_python(self, index: int, address: int) -> int:
        if self._is_on_trial:
            raise _GaveUp
        owner, (name, arity) = self.owner, list(self._arities.items())[index]
        with strict_division():
            result = getattr(owner, name)(*(ctypes.c_int64 * arity).from_address(address))
        self.serve(owner)  # The call may have changed a table.
        return int(result)


@dataclass
class _Attempt:
    """What came of compiling for one owner. It serves every owner that its captures fit."""

    captures: Captures
    program: Program | None = None
    problem: NotCompilable | None = None
    is_reported: bool = False

    def serves(self, owner: Any) -> bool:
        return self.program.bind(owner) if self.program else self.captures.fit(owner)


@dataclass
class _Attempts(threading.local):
    """Each thread has its own programs, since a program serves one search at a time."""

    by_class: dict[type, list[_Attempt]] = field(default_factory=dict)


_attempts = _Attempts()


def program_for(
    owner: Any,
    entries: Entries,
    label: str,
    test: Callable[[Program], None],
    *,
    of_game: bool,
    early: bool = False,
) -> Program | None:
    """An owner's methods compiled and bound to it; or None, with one warning.

    :param label: What the messages call the code.
    :param test: Tries new code against Python, and raises `NotCompilable` if it falls short.
    :param of_game: Whether the code is a game's, and not an agent's.
    :param early: Whether the owner may yet get attributes that the code reads.
    """
    known = _attempts.by_class.setdefault(type(owner), [])
    attempt = next((each for each in reversed(known) if each.serves(owner)), None)
    if attempt is None:
        known.append(attempt := _attempt(owner, entries, label, test))
    problem = attempt.problem
    if problem and not attempt.is_reported and not (early and isinstance(problem, Unset)):
        attempt.is_reported = True
        warn_of(problem, label, of_game=of_game)
    return attempt.program


def warn_of(problem: NotCompilable, label: str, *, of_game: bool) -> None:
    from arena.process import fallbacks

    place = f"{Path(problem.file).name}, line {problem.line}"
    fallbacks.warn(label, f"({place}): {problem}", of_game=of_game)


def _attempt(owner: Any, entries: Entries, label: str, test: Callable[[Program], None]) -> _Attempt:
    translation = Translation(owner)
    captures = translation.environment.captures
    try:
        translation.add_entries(list(entries))
        arities = {name: len(each.tree.args.args) for name, each in translation.entries.items()}
        program = Program(captures, arities, _code(translation, entries, label))
        if not program.bind(owner):
            raise NotCompilable("it reads a property that changes by itself; use an attribute")
        test(program)
    except NotCompilable as problem:
        return _Attempt(captures, problem=translation.blame(problem).with_traceback(None))
    return _Attempt(captures, program)


def _offsets(captures: Captures) -> dict[int, tuple[int, Kind]]:
    """Each slot's first word, and its type."""
    offsets, size = {}, 0
    for number, kind in captures.slots.items():
        if kind and kind != NONE:
            offsets[number], size = (size, kind), size + words_in(kind)
    return offsets


def _code(translation: Translation, entries: Entries, label: str) -> bytes:
    """The cache knows code by its translation, which names no file and no module."""
    slots = _offsets(translation.environment.captures)

    def build(machine: Any) -> bytes:
        from arena.kernel.jit import backend

        try:
            return backend.build(translation, slots, entries, machine)
        except backend.Refusal as refusal:
            return _REFUSED + json.dumps([str(refusal), refusal.function, refusal.line]).encode()

    trees = [outline(each.tree) for each in translation.functions]
    digest = hashlib.sha256(
        repr((trees, translation.tables, slots, entries, _compiler_version())).encode()
    )
    code = native.cached(digest.hexdigest(), label, build)
    if code.startswith(_REFUSED):
        reason, function, line = json.loads(code.removeprefix(_REFUSED))
        raise NotCompilable(reason).at(translation.functions[function].file, line)
    return code


@cache
def _prototype(arity: int) -> Any:
    return ctypes.PYFUNCTYPE(*[ctypes.c_int64] * (1 + arity))


@cache
def _compiler_version() -> str:
    folder = Path(__file__).parent
    return hash_source([*folder.rglob("*.py"), folder / "runtime.ll"])


@cache
def _heap() -> tuple[int, mmap.mmap]:
    """One for the process: compiled code holds the GIL, and keeps nothing from call to call."""
    memory = mmap.mmap(-1, HEAP_BYTES, access=mmap.ACCESS_COPY)
    return ctypes.addressof(ctypes.c_char.from_buffer(memory)), memory

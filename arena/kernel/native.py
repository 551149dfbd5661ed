"""Machine code: found in the cache or else compiled, and loaded into this process.

The cache holds two files for a module. `NAME-A.sources` lists the files that the code was built
from, where A digests the module's own file, the compiler, the loader and the platform.
`NAME-B.o` is the code, where B digests A and all those files. An edit to any of them therefore
leads to another name.
"""

import ctypes
import gc
import hashlib
import inspect
import math
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from arena.api.cache import cache_dir
from arena.api.errors import with_plain_modules
from arena.kernel import sources
from arena.kernel.primitives import prototype
from arena.process.compiling import off_the_clock
from arena.process.pruning import prune
from arena.text.source import hash_source

Function = TypeVar("Function", bound=Callable[..., Any])

MAX_CACHE_BYTES = 100 * 2**20

_STARTED = time.time()
_CHECKSUM_BYTES = 32
_NAME_DIGITS = 24
_engines: list[Any] = []  # An engine owns its code, so it must outlive every pointer to that.


def compiled(function: Function) -> Function:
    """Compile a function, or find it in the cache. Each process loads it once.

    :param function: a fully annotated function at the top of a module.
    :returns: the compiled function, to call from Python.
    :raises ArenaError: if it can't be compiled. The message names the line.
    """
    return _compiled(function)  # type: ignore[no-any-return]


@cache
def _compiled(function: Any) -> Any:
    *parameters, result = inspect.get_annotations(function, eval_str=True).values()
    name = function.__name__
    return prototype(parameters, result)(load(function.__module__, {name: function})[name])


@off_the_clock()
def load(
    module: str,
    exports: Mapping[str, Callable[..., Any]],
    overrides: Callable[[], Mapping[str, Any]] = dict,
) -> dict[str, int]:
    """The addresses of compiled functions. If they must be built, `overrides` goes to `build`."""
    entry = _Entry(module, salt=f"{list(exports)} {_platform()}")
    code = entry.read()
    if code is None:
        with entry.lock():
            code = entry.read() or _compile(entry, exports, overrides())
    return link(code, exports)


@off_the_clock()
def cached(digest: str, label: str, build: Callable[[Any], bytes]) -> bytes:
    """Code that has no module of its own, known by a digest. `build` takes the target machine."""
    salt = f"{digest} {_platform()}"
    name = hash_source(sources.COMPILER, salt=salt, ordered=True)[:_NAME_DIGITS]
    path = cache_dir() / "kernels" / f"methods-{name}.o"
    if (code := _read(path)) is None:
        with _locked(path.with_suffix(".lock")):
            if (code := _read(path)) is None:
                _announce(label)
                with _collector_paused():
                    code = build(_machine())
                with suppress(OSError):
                    _write(path, code)
    return code


def link(code: bytes, exports: Iterable[str]) -> dict[str, int]:
    """Load an object file, and return the addresses of its functions."""
    from llvmlite import binding

    if sys.platform == "win32":
        _bind_pythons_math()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _machine())
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return {name: engine.get_function_address(f"arena_{name}") for name in exports}


@cache
def _bind_pythons_math() -> None:
    """A Windows process holds several C libraries, and they round otherwise than Python's."""
    from llvmlite import binding

    library = ctypes.CDLL("ucrtbase")
    for name in (each + width for each in dir(math) if each.isalnum() for width in ("", "f")):
        if function := getattr(library, name, None):
            binding.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


class _Entry:
    """One module's place in the cache. A cache that can't be written is only slower."""

    def __init__(self, module: str, salt: str) -> None:
        self.module = module
        self._file = sources.file_of(module)
        self._own = hash_source([self._file, *sources.COMPILER], salt=salt, ordered=True)
        self._listing = self._path(self._own, "sources")

    def read(self) -> bytes | None:
        try:
            names = self._listing.read_text(encoding="utf-8").splitlines()
            _mark_used(self._listing)
            return _read(self._code_path([self._file.parent / name for name in names]))
        except (OSError, ValueError):
            return None

    def write(self, code: bytes) -> None:
        with suppress(OSError):
            files = sources.closure(self.module)
            # A file edited while this process ran may differ from what was imported.
            edits = [file.stat().st_mtime for file in (*files, *sources.COMPILER)]
            if not any(_STARTED < edit <= time.time() for edit in edits):
                names = [_name_from(self._file.parent, file) for file in files]
                _write(self._code_path(files), code)
                _replace(self._listing, "\n".join(names).encode())

    def lock(self) -> AbstractContextManager[None]:
        return _locked(self._path(self._own, "lock"))

    def _code_path(self, files: list[Path]) -> Path:
        return self._path(hash_source(files, salt=self._own, ordered=True), "o")

    def _path(self, digest: str, suffix: str) -> Path:
        return cache_dir() / "kernels" / f"{self._file.stem}-{digest[:_NAME_DIGITS]}.{suffix}"


def _name_from(folder: Path, file: Path) -> str:
    """On Windows no relative path leads to another drive."""
    return os.path.relpath(file, folder) if file.drive == folder.drive else str(file)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path))
        yield


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    _mark_used(path)
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def _mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def _write(path: Path, code: bytes) -> None:
    _replace(path, hashlib.sha256(code).digest() + code)
    prune(path.parent, MAX_CACHE_BYTES)


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.name}.{os.getpid()}")
    partial.write_bytes(content)
    partial.replace(path)


@contextmanager
def _collector_paused() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Numba keeps most of what it made, and each scan of that is slow.
        if was_collecting:
            gc.enable()


def _announce(name: str) -> None:
    is_kept = os.access(cache_dir() / "kernels", os.W_OK)
    outlook = "later runs find it in the cache" if is_kept else "the cache is read-only here"
    print(f"Compiling {name}; {outlook}.", file=sys.stderr)


def _compile(
    entry: _Entry, exports: Mapping[str, Callable[..., Any]], overrides: Mapping[str, Any]
) -> bytes:
    name = with_plain_modules(entry.module)
    _announce(f"{name}.{next(iter(exports))}" if len(exports) == 1 else name)
    with _collector_paused():
        from arena.kernel.compiler import build

        code = build(exports, overrides, _machine())
    entry.write(code)
    return code


def _platform() -> str:
    """Python's version counts, since it computes a kernel's constants, and may round otherwise."""
    from llvmlite import binding

    return f"{_processor()} {binding.llvm_version_info} {sys.version_info[:2]}"


@cache
def _processor() -> tuple[str, str]:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def _machine() -> Any:
    from llvmlite import binding

    name, features = _processor()
    target = binding.Target.from_triple(binding.get_process_triple())
    # The loader may put code and data any distance apart, which only a JIT's code model allows.
    # These are the settings of Numba's own JIT.
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        name, features, opt=3, reloc=reloc, codemodel="jitdefault", jit=True
    )

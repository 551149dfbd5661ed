"""An agent of Kaggle's ConnectX competition, run as Kaggle runs it."""

import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import arena

_ENTRY = "main.py"
_MARKS = {".": 0, "x": 1, "o": 2}
_IN_A_ROW = 4
_SECONDS, _OVERAGE = 2, 60  # Kaggle's own, for a match with no limit on time.


class Struct(dict[str, Any]):
    """Its keys are attributes too."""

    def __init__(self, **entries: Any) -> None:
        super().__init__(entries)
        self.__dict__ = self


class ConnectX(arena.Agent):
    """A Kaggle ConnectX agent: `connectx:file=main.py`, or the folder that holds a `main.py`."""

    name = "connectx"
    plays = arena.Trait.NONE
    games = ("connect4",)
    _yields_name = True
    _runs_foreign_code = True
    _libraries = ("numpy.random",)

    def __init__(self, file: Path) -> None:
        self._file = (file / _ENTRY if file.is_dir() else file).absolute()
        if not self._file.is_file():
            raise ValueError(f"there is no file {self._file}")
        if self._file.suffix.lower() in (".gz", ".zip", ".ipynb"):
            raise ValueError(f"{self._file.name} is no Python file; give the {_ENTRY} from it")

    def start(self, game: Any, seat: int) -> None:
        self._neighbours = _Neighbours(self._file)
        with self._neighbours:
            self._act = _last_callable(self._file)

    def choose(self, turn: arena.Turn) -> Any:
        game: Any = turn.game
        board = [_MARKS[cell] for row in game.board(turn.state) for cell in row]
        seconds = turn.budget.seconds
        overage = _OVERAGE if seconds is None else max(0, (turn.budget.clock or 0) - seconds)
        step, allowed = len(board) - board.count(0), _SECONDS if seconds is None else seconds
        observation = Struct(
            remainingOverageTime=overage, step=step, board=board, mark=turn.seat + 1
        )
        configuration = Struct(
            episodeSteps=1000,
            actTimeout=allowed,
            runTimeout=1200,
            columns=game.columns,
            rows=game.rows,
            inarow=_IN_A_ROW,
            agentTimeout=_OVERAGE,
            timeout=allowed,
            __raw_path__=str(self._file),
        )
        code = getattr(self._act, "__code__", None)
        with self._neighbours:
            column = self._act(*(observation, configuration)[: code.co_argcount if code else 2])
        if isinstance(column, str) and column.isdecimal():  # The arena's texts count from 1.
            raise TypeError(f"it returned the text {column!r}, and not a column's number")
        return column


class _Neighbours:
    """Within the block, the modules beside a file can be imported. Outside it they are forgotten,
    since another agent's may have their names."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        self._outside = len(sys.modules), list(sys.path), sys.dont_write_bytecode
        sys.modules.update(self._modules)
        sys.path.append(str(self._file.parent))
        sys.dont_write_bytecode = True

    def __exit__(self, *_: object) -> None:
        count, sys.path[:], sys.dont_write_bytecode = self._outside
        newest = list(sys.modules)[count:] if len(sys.modules) > count else []
        own = [name for name in newest if _is_beside(name, self._file)]
        self._modules |= {name: sys.modules.pop(name) for name in own}


def _last_callable(file: Path) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"__file__": str(file)}
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), namespace)
    found: list[Callable[..., Any]] = [each for each in namespace.values() if callable(each)]
    if not found:
        raise arena.ArenaError(f"{file.name} defines no function", hint="end it with the agent")
    return found[-1]


def _is_beside(module: str, file: Path) -> bool:
    top = file.parent / module.partition(".")[0]
    origin = getattr(sys.modules[module], "__file__", None)
    if origin is None:
        return top.is_dir()
    return Path(origin).is_relative_to(top) or Path(origin) == top.with_suffix(".py")

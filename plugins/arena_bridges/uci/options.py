"""An engine's options: what it declares, and the commands that set what a user asks for."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import arena

MANAGED = {"ponder": "false", "multipv": "1", "uci chess960": "false", "uci variant": "chess"}
"""The options that a fair game of chess needs, with their values."""

_TYPED = re.compile(
    r"option\s+name\s+(.+?)\s+type\s+(check|spin|combo|button|string)\b(.*)", re.IGNORECASE
)
_ODD = re.compile(r"option\s+name\s+(.+?)(?:\s+type\s+(\S+)(.*))?", re.IGNORECASE)


class Option(NamedTuple):
    name: str
    kind: str
    default: str | None
    low: int | None
    high: int | None
    choices: list[str]

    def command(self, text: str) -> str:
        """Raises UsageError for a value that the engine has ruled out."""
        if self.kind == "button":
            self._chosen(text, ["true"])
            return f"setoption name {self.name}"
        if self.kind == "check":
            text = self._chosen(text, ["true", "false"])
        elif self.kind == "combo" and self.choices:
            text = self._chosen(text, self.choices)
        elif self.kind == "spin":
            text = str(self._number(text))
        elif not text.isprintable():
            raise self._refusal(text, "one line")
        return f"setoption name {self.name} value {text}"

    def _chosen(self, text: str, choices: list[str]) -> str:
        alike = [each for each in choices if _plain(each) == _plain(text)]
        if not alike:
            raise self._refusal(text, " or ".join(choices))
        return text if text in alike else alike[0]

    def _number(self, text: str) -> int:
        low, high, number = self.low, self.high, _whole(text)
        if number is None:
            raise self._refusal(text, "a whole number")
        if low is not None and high is not None and not low <= number <= high:
            raise self._refusal(text, f"a whole number from {low} to {high}")
        return number

    def _refusal(self, text: str, wanted: str) -> arena.UsageError:
        problem = f"the engine's {self.name} can't be {text!r}"
        return arena.UsageError(problem, hint=f"write {wanted}")


class Options:
    def __init__(self) -> None:
        self._declared: dict[str, Option] = {}

    def declare(self, line: str) -> None:
        """Take an `option` line. As UCI asks, what can't be understood is skipped."""
        if not (parts := _TYPED.fullmatch(line) or _ODD.fullmatch(line)):
            return
        _, *words = re.split(r"\s(default|min|max|var)(?=\s|$)", parts[3] or "")
        terms = [(key, value.strip()) for key, value in zip(words[::2], words[1::2], strict=True)]
        default, low, high = map(dict(terms).get, ("default", "min", "max"))
        choices = [value for key, value in terms if key == "var"]
        kind = (parts[2] or "").lower()
        option = Option(parts[1], kind, default, _whole(low), _whole(high), choices)
        self._declared[_plain(option.name)] = option

    def commands(self, asked: Mapping[str, str], elo: int | None) -> list[str]:
        """Raises UsageError for an option that can't be set, or a value that it can't have."""
        chosen: dict[str, str] = {}
        for name, text in asked.items():
            if (key := self._find(name)) in chosen:
                raise arena.UsageError(f"the engine's {name} is given twice", hint="keep one")
            chosen[key] = text
        chosen = dict(self._strength(elo)) | chosen
        # An engine may share its table out among its threads as soon as it is given the size.
        in_order = sorted(chosen, key=lambda key: key == "hash")
        return [*self._resets(chosen), *(self._declared[k].command(chosen[k]) for k in in_order)]

    def _find(self, name: str) -> str:
        if (key := _plain(name)) in MANAGED:
            raise arena.UsageError(
                f"the arena manages the engine's option {name!r}, and keeps it {MANAGED[key]}",
                hint="drop it",
            )
        if key not in self._declared:
            raise self._missing(repr(name))
        return key

    def _missing(self, name: str) -> arena.UsageError:
        names = [option.name for key, option in self._declared.items() if key not in MANAGED]
        choices = ", ".join(names) or "none"
        return arena.UsageError(f"the engine has no option {name}", hint=f"it has {choices}")

    def _strength(self, elo: int | None) -> Iterator[tuple[str, str]]:
        """`elo` sets UCI's own option, or the engine's of that name, or both."""
        if elo is None:
            return
        if not (keys := [key for key in ("uci elo", "elo") if key in self._declared]):
            raise self._missing("'UCI_Elo' or 'Elo'")
        if "uci limitstrength" in self._declared:
            yield "uci limitstrength", "true"
        yield from ((key, str(elo)) for key in keys)

    def _resets(self, chosen: Mapping[str, str]) -> Iterator[str]:
        for key, value in (MANAGED | {"uci analysemode": "false"}).items():
            option = self._declared.get(key)
            if option and key not in chosen and (option.default or "").lower() != value:
                yield f"setoption name {option.name} value {value}"


def _whole(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch(r"[-+]?[0-9]{1,30}", text) else None


def _plain(name: str) -> str:
    """`skill_level` may stand for `Skill Level`, which a shell would need quoted."""
    return " ".join(name.lower().replace("_", " ").replace("-", " ").split())

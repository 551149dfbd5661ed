"""The games, agents, options and limits that a request or a database may name.

Neither is trusted with a path or a command. The command line is, through `--game` and `--agent`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.api.errors import UsageError, suggest
from arena.api.game import AnyGame
from arena.api.limits import Limits, check_number
from arena.discovery import options
from arena.discovery.catalog import Catalog
from arena.discovery.manifest import PluginInfo
from arena.discovery.options import Option
from arena.discovery.plugin import Kind
from arena.discovery.spec import Spec
from arena.tournament.stored_game import stored_game
from arena_db.records import TournamentRecord

LIMITS = {"nodes": (1, 1_000_000), "depth": (1, 20), "move_time": (0.01, 30)}

_GROUPED = re.compile(r"\d{1,3}(,\d{3})+")
_ANY_NUMBER_UP_TO, _TIMES_THE_DEFAULT = 32, 2
_MAX_TEXT = 1_000
_NUMBERS = re.compile(r"(?=.*\d)[-+\d.,e ()\[\]]+")
_WORD = re.compile(r"[\w+-]*")
_ABOUT_FILES = re.compile("file|path|dir|folder|command|module", re.IGNORECASE)


class Offer(NamedTuple):
    text: str
    info: PluginInfo
    options: tuple[Option, ...]
    """The options that a request may set."""


class Offers:
    def __init__(
        self,
        catalog: Catalog,
        games: Sequence[str],
        agents: Sequence[str],
        *,
        hides_drop_ins: bool,
    ) -> None:
        if hides_drop_ins and agents:
            raise UsageError("--agent would show a name that --anonymous hides", hint="drop one")
        self._catalog = catalog
        self.games = self._offered("game", games)
        self.agents = {
            text: offer
            for text, offer in self._offered("agent", agents).items()
            if not (hides_drop_ins and offer.info.source.is_drop_in)
        }

    def game(self, text: str) -> Spec:
        """An offered game, with no option that a request has set."""
        return self._catalog.spec("game", _find("game", self.games, text).text)

    def agents_for(self, game: AnyGame) -> list[Offer]:
        return [o for o in self.agents.values() if not self._catalog.objection(o.info, game)]

    def advised_for(self, game: AnyGame) -> str:
        return self._catalog.experts("advise", game)[0].name

    def checked(self, kind: Kind, name: str, written: str) -> str:
        """The text of a game or an agent that a request names, with the options that it sets."""
        if len(name + written) > _MAX_TEXT:
            raise UsageError(f"the {kind} is over {_MAX_TEXT:,} characters long", hint="shorten it")
        offer = _find(kind, self.games if kind == "game" else self.agents, name)
        _, given = options.split(f"{offer.info.name}:{written}")
        allowed = {each.name: each for each in offer.options}
        values = options.convert(offer.info.name, offer.options, given)
        for key, value in values.items():
            _check_value(allowed[key], value)
        tidy = ",".join(f"{key}={options.text_of(value)}" for key, value in values.items())
        return f"{offer.text}:{tidy}" if tidy else offer.text

    def stored_game(self, record: TournamentRecord) -> Spec:
        """A stored tournament's game, unless its options could make it open or run anything."""
        name, given = options.split(record.game)
        if given and record.game not in self.games:
            infos = [i for i in self._catalog.infos("game") if i.name == name.rpartition("/")[2]]
            paths = {o.name.lower() for i in infos for o in i.options if o.kind == "path"}
            is_plain = all(
                _NUMBERS.fullmatch(value)
                or (_WORD.fullmatch(value) and not _ABOUT_FILES.search(key))
                for key, value in given.items()
            )
            if not is_plain or paths & {key.lower().replace("-", "_") for key in given}:
                raise _names_a_file(name)
            spec = self._catalog.stored("game", record.game, record.game_plugin, record.game_files)
            if spec.files:
                raise _names_a_file(name)
        return stored_game(record, self._catalog)

    def _offered(self, kind: Kind, named: Sequence[str]) -> dict[str, Offer]:
        specs = [self._catalog.spec(kind, text) for text in named]
        offers = [
            Offer(self._catalog.short_name(info), info, tuple(filter(_is_safe, info.options)))
            for info in self._catalog.infos(kind)
            if not (info.needs_arguments or _is_a_bridge(info))
        ]
        fixed = {spec.text: Offer(spec.text, self._catalog.info_of(spec), ()) for spec in specs}
        offers.sort(key=lambda offer: not offer.info.source.is_drop_in)
        return fixed | {offer.text: offer for offer in offers}


def read_limits(given: Mapping[str, str]) -> Limits:
    """The limits that a request sets."""
    chosen: dict[str, Any] = {}
    for name, (low, high) in LIMITS.items():
        if text := given.get(name, "").strip():
            if _GROUPED.fullmatch(text) and name == "nodes":  # As the form itself writes them.
                text = text.replace(",", "")
            option = Option(name, "float" if name == "move_time" else "int")
            chosen |= options.convert("the agent", [option], {name: text})
            check_number(name, chosen[name], low, high, whole=option.kind == "int")
    return Limits(**chosen)


def _find(kind: Kind, offers: Mapping[str, Offer], text: str) -> Offer:
    if text not in offers:
        raise UsageError(f"no {kind} {text[:60]!r} is on offer here", hint=suggest(text, offers))
    return offers[text]


def _is_a_bridge(info: PluginInfo) -> bool:
    """An installed agent that passes on any option at all does so to some other program."""
    takes_anything = any(each.name == options.ANY_OTHER for each in info.options)
    return (takes_anything or info.runs_foreign_code) and not info.source.is_drop_in


def _is_safe(option: Option) -> bool:
    """Text is safe only as one of the plugin's own choices."""
    return bool(option.choices) or option.kind not in ("str", "path")


def _check_value(option: Option, value: options.Value) -> None:
    """A number may be any size of board or table, so it must stay near its default."""
    if option.choices:
        return
    if isinstance(value, str):
        raise UsageError(f"{option.name} can't be text here", hint="write a number, true or false")
    most = max(_ANY_NUMBER_UP_TO, *(_TIMES_THE_DEFAULT * abs(n) for n in _numbers(option.default)))
    if any(abs(number) > most for number in _numbers(value)):
        raise UsageError(
            f"{option.name} can't be over {most:,g} here",
            hint="start the server with --game or --agent to offer more",
        )


def _numbers(value: options.Value) -> Sequence[float]:
    if isinstance(value, tuple):
        return (0, *value)
    return [value if isinstance(value, int | float) else 0]


def _names_a_file(game: str) -> UsageError:
    return UsageError(
        f"the stored options of {game} may name a file or a command",
        hint="to trust them, give the game's whole text to --game",
    )

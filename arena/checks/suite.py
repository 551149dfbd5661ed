"""Finds what a path or a name stands for, and puts each game and agent through its checks."""

from collections.abc import Iterator, Sequence
from os import PathLike, fspath
from pathlib import Path

from arena.api.errors import ArenaError, UsageError, suggest
from arena.api.game import AnyGame
from arena.api.limits import Limits, check_number, is_timed
from arena.checks import CheckResult
from arena.checks.agent import check_agent
from arena.checks.rules import check_rules
from arena.checks.search import ALGORITHMS, Algorithm
from arena.checks.search.suite import SearchCheck, objection_to
from arena.discovery.catalog import Catalog
from arena.discovery.manifest import PluginInfo
from arena.discovery.objects import AgentLike, GameLike, Plugins, kind_of, paths_in
from arena.discovery.options import split
from arena.discovery.sources import PROGRAM_MANIFEST
from arena.discovery.spec import Spec, build_game, prepared_game
from arena.process.isolation import Isolation
from arena.text.tracebacks import describe_error

MATCHES = 20


def check(
    target: PathLike[str] | GameLike | AgentLike,
    *,
    game: GameLike | None = None,
    algorithm: Algorithm | None = None,
    limits: Limits | None = None,
    matches: int = MATCHES,
    seed: int = 0,
    isolation: Isolation = "process",
    plugins: Plugins = (),
) -> list[CheckResult]:
    """Test a game or an agent against the rules of the API.

    In a test: `assert not [each for each in arena.check("kalah") if each.problem]`.

    :param target: a drop-in's path; the name of a game, an agent or a plugin; or an object.
    :param game: the game to try agents on. By default the first that each plays.
    :param algorithm: check instead that each agent's search is this one, as `--as` does.
    :param limits: what the agent may spend. By default the game's budget in nodes.
    :param matches: how many random matches to play of each game.
    :param seed: the seed of all that is random.
    :param isolation: where agents run: `none`, `process` or `sandbox`.
    :param plugins: files or folders of drop-ins to load.
    :returns: a `(subject, check, problem)` for each check. `problem` is None where it passed.
    :raises UsageError: if the target or the game can't be found.
    """
    check_number("matches", matches, 1, 100_000)
    if algorithm not in (None, *ALGORITHMS):
        way_out = suggest(str(algorithm), ALGORITHMS)
        raise UsageError(f"there is no check of {algorithm!r}", hint=way_out)
    if algorithm and limits and (limits.depth or limits.nodes or is_timed(limits)):
        raise UsageError("--as sets the depth of each search itself", hint="drop the budget")
    limits, named = limits or Limits(), paths_in([target])
    path = Path(named[0]).resolve() if named and _is_path(named[0]) else None
    path = path.parent if path and path.name == PROGRAM_MANIFEST else path
    catalog = Catalog(plugins, sandboxed=isolation == "sandbox", limits=limits, submission=path)
    if named:
        results, specs = _load(catalog, path) if path else _look_up(catalog, fspath(named[0]))
    else:
        results, specs = [], [catalog.spec(kind_of(target), target)]
    for spec in specs:
        unused = catalog.info_of(spec).unused
        results += [CheckResult(spec.text, "methods", each) for each in unused]
    games = [spec for spec in specs if spec.kind == "game"]
    agents = [spec for spec in specs if spec.kind == "agent"]
    if algorithm:
        if games and not agents:
            raise UsageError(f"{games[0].name} is a game, and --as checks agents", hint="drop it")
        for agent in agents:
            info = catalog.info_of(agent)
            chosen = _game_for(catalog, info, game, games, algorithm)
            results += SearchCheck(algorithm, chosen, limits, isolation, seed).run(agent, info)
        return results
    for spec in games:
        results += _check_game(spec, matches, seed)
    if any(each.problem for each in results if each.subject in [g.text for g in games]):
        return results
    for agent in agents:
        chosen = _game_for(catalog, catalog.info_of(agent), game, games)
        found = check_agent(catalog, agent, chosen, limits, isolation, seed)
        is_guess = game is None and not games and not catalog.info_of(agent).games
        results += map(_with_doubt_of_the_game, found) if is_guess else found
    return results


def _with_doubt_of_the_game(result: CheckResult) -> CheckResult:
    """An agent that is written for one game fails in these two ways in another."""
    if result.problem and result.check in ("runs", "legal moves"):
        return result._replace(problem=f"{result.problem}; if it is for another game, add --game")
    return result


def _is_path(target: str | PathLike[str]) -> bool:
    if not isinstance(target, str) or target.endswith(".py"):
        return True
    try:
        return Path(target).exists() or ("/" in target and Path(target).is_absolute())
    except (OSError, ValueError):
        return False


def _load(catalog: Catalog, path: Path) -> tuple[list[CheckResult], list[Spec]]:
    own = [each for each in catalog.manifests if each.source.is_drop_in]
    own = [each for each in own if each.source.path == path]
    results = [
        CheckResult(each.source.name, "loads", each.error)
        for each in own
        if each.infos or each.error
    ]
    if not results:
        problem = "it has no agent and no game; define a subclass of arena.Agent or arena.Game"
        problem += ", at most two folders down" if path.is_dir() else ""
        results.append(CheckResult(path.name, "loads", problem))
    return results, _specs(catalog, [info for each in own for info in each.infos])


def _look_up(catalog: Catalog, text: str) -> tuple[list[CheckResult], list[Spec]]:
    name = split(text)[0].lower()
    infos = catalog.infos("game") + catalog.infos("agent")
    for each in catalog.manifests:
        if each.source.name.lower() == text.lower():
            return [CheckResult(name, "loads", each.error)], _specs(catalog, each.infos)
    for info in infos:
        if name in (info.name.lower(), info.full_name.lower()):
            return [], [catalog.spec(info.kind, text)]
    way_out = suggest(name, [info.name for info in infos])
    raise UsageError(f"there is no file, game, agent or plugin {text!r}", hint=way_out)


def _specs(catalog: Catalog, infos: Sequence[PluginInfo]) -> list[Spec]:
    return [catalog.spec(info.kind, catalog.short_name(info)) for info in infos]


def _check_game(spec: Spec, matches: int, seed: int) -> Iterator[CheckResult]:
    try:
        game = prepared_game(spec, "referee")
    except Exception as error:
        if isinstance(error, UsageError) and not spec.source.is_drop_in:
            raise
        yield CheckResult(spec.text, "builds", describe_error(error))
    else:
        yield from check_rules(game, spec.text, matches, seed)


def _game_for(
    catalog: Catalog,
    agent: PluginInfo,
    chosen: GameLike | None,
    own: Sequence[Spec],
    algorithm: Algorithm | None = None,
) -> Spec:
    """The game asked for, or else the first that the agent plays, its own plugin's first."""
    if chosen is not None:
        return catalog.spec("game", chosen)
    infos = [info for info in catalog.infos("game") if not info.source.is_drop_in]
    infos = [info for info in infos if not info.needs_arguments]
    infos.sort(key=lambda info: info.source.origin != agent.source.origin)
    for spec in [*own, *_specs(catalog, infos)]:
        if (game := _built(spec)) and not (
            catalog.objection(agent, game) or (algorithm and objection_to(algorithm, game))
        ):
            return spec
    raise UsageError(f"{agent.name} plays none of the games here", hint="name one with --game")


def _built(spec: Spec) -> AnyGame | None:
    try:
        return build_game(spec)
    except ArenaError:
        return None

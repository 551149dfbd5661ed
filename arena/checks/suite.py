"""Finds what a path or a name stands for, and puts each game and agent through its checks."""

from collections.abc import Iterator, Sequence
from os import PathLike, fspath
from pathlib import Path

from arena.checks import Finding
from arena.checks.conduct import check_conduct
from arena.checks.rules import check_rules
from arena.discovery.catalog import Catalog
from arena.discovery.offers import Offer
from arena.discovery.options import split
from arena.discovery.recipe import Recipe, build_game, build_trusted, prepared_game
from arena.errors import ArenaError, UsageError, suggest
from arena.game import AnyGame
from arena.isolation import Isolation
from arena.isolation.forfeit import explain
from arena.limits import Limits, check_number

MATCHES = 20


def check(
    target: str | PathLike[str],
    *,
    game: str | None = None,
    limits: Limits | None = None,
    matches: int = MATCHES,
    seed: int = 0,
    isolation: Isolation = "process",
    plugins: Sequence[str | PathLike[str]] = (),
) -> list[Finding]:
    """Check a drop-in's path, or a game, an agent or a plugin by name.

    In a test: `assert not [each for each in arena.check("kalah") if each.problem]`.
    """
    check_number("matches", matches, 1, 100_000)
    if not isinstance(target, str | PathLike):
        raise UsageError(f"{target!r:.60} is not text; give its name, or the path of its file")
    limits, text = limits or Limits(), fspath(target)
    path = Path(text).resolve() if _is_path(target) else None
    paths = [*plugins, *([path] if path else [])]
    catalog = Catalog(paths, sandboxed=isolation == "sandbox", limits=limits)
    findings, recipes = _load(catalog, path) if path else _look_up(catalog, text)
    games = [recipe for recipe in recipes if recipe.kind == "game"]
    for recipe in games:
        findings += _check_game(recipe, matches, seed)
    if any(each.problem for each in findings if each.subject in [g.text for g in games]):
        return findings
    for agent in (recipe for recipe in recipes if recipe.kind == "agent"):
        board = _game_for(catalog, catalog.offer_behind(agent), game, games)
        rules = prepared_game(board, "referee")
        subject = f"{agent.text} in {board.text}"
        if reason := catalog.objection(catalog.offer_behind(agent), rules):
            findings.append(Finding(subject, "fits the game", reason))
            continue
        sparring = catalog.experts("advise", rules)[-1]
        for each in (each for each in (agent, sparring) if not each.source.is_drop_in):
            build_trusted(each).prepare(rules)
        findings += check_conduct(subject, agent, sparring, (board, rules), limits, isolation, seed)
    return findings


def _is_path(target: str | PathLike[str]) -> bool:
    if not isinstance(target, str) or target.endswith(".py"):
        return True
    try:
        return Path(target).exists() or ("/" in target and Path(target).is_absolute())
    except (OSError, ValueError):
        return False


def _load(catalog: Catalog, path: Path) -> tuple[list[Finding], list[Recipe]]:
    own = [each for each in catalog.inventories if each.source.is_drop_in]
    own = [each for each in own if each.source.path.is_relative_to(path)]
    findings = [
        Finding(each.source.name, "loads", each.error) for each in own if each.offers or each.error
    ]
    if not findings:
        problem = "it has no agent and no game; define a subclass of arena.Agent or arena.Game"
        findings.append(Finding(path.name, "loads", problem))
    return findings, _recipes(catalog, [offer for each in own for offer in each.offers])


def _look_up(catalog: Catalog, text: str) -> tuple[list[Finding], list[Recipe]]:
    name = split(text)[0].lower()
    offers = catalog.offers("game") + catalog.offers("agent")
    for each in catalog.inventories:
        if each.source.name.lower() == text.lower():
            return [Finding(name, "loads", each.error)], _recipes(catalog, each.offers)
    for offer in offers:
        if name in (offer.name.lower(), offer.full_name.lower()):
            return [], [catalog.recipe(offer.kind, text)]
    way_out = suggest(name, [offer.name for offer in offers])
    raise UsageError(f"there is no file, game, agent or plugin {text!r}; {way_out}")


def _recipes(catalog: Catalog, offers: Sequence[Offer]) -> list[Recipe]:
    return [catalog.recipe(offer.kind, catalog.short_name(offer)) for offer in offers]


def _check_game(recipe: Recipe, matches: int, seed: int) -> Iterator[Finding]:
    try:
        game = prepared_game(recipe, "referee")
    except Exception as error:
        if isinstance(error, UsageError) and not recipe.source.is_drop_in:
            raise
        yield Finding(recipe.text, "builds", explain(error))
    else:
        yield from check_rules(game, recipe.text, matches, seed)


def _game_for(catalog: Catalog, agent: Offer, chosen: str | None, own: Sequence[Recipe]) -> Recipe:
    """The game asked for, or else the first that the agent plays, its own plugin's first."""
    if chosen is not None:
        return catalog.recipe("game", chosen)
    offers = [offer for offer in catalog.offers("game") if not offer.source.is_drop_in]
    offers = [offer for offer in offers if not any(option.required for option in offer.options)]
    offers.sort(key=lambda offer: offer.source.origin != agent.source.origin)
    for recipe in [*own, *_recipes(catalog, offers)]:
        if (game := _built(recipe)) and not catalog.objection(agent, game):
            return recipe
    raise UsageError(f"{agent.name} plays none of the games here; name one with --game")


def _built(recipe: Recipe) -> AnyGame | None:
    try:
        return build_game(recipe)
    except ArenaError:
        return None

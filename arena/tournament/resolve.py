"""Resolves a plan, new or stored, and checks all that can be checked before a match is played."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from arena.api.errors import UsageError
from arena.api.game import AnyGame
from arena.api.limits import Limits
from arena.discovery.catalog import Catalog
from arena.discovery.objects import Plugins, interface_in, name_of, objects_in, paths_in
from arena.discovery.spec import build_game, build_trusted
from arena.match.spec import ResolvedEntrant
from arena.text.plurals import counted
from arena.tournament import storage
from arena.tournament.adjudication import settle_adjudication
from arena.tournament.entrants import resolve_entrants, seat_person, without
from arena.tournament.formats.choice import check_format, most_rounds, settle_test
from arena.tournament.labels import reference_names
from arena.tournament.ladder import LastCall
from arena.tournament.openings import read_book, read_listed
from arena.tournament.plan import MAX_MATCHES, Plan, from_json
from arena.tournament.resolved import ResolvedPlan
from arena.tournament.seeding import seeded
from arena.tournament.storage import File
from arena.tournament.tuned import settle_tuning, with_roles
from arena_db.queries import ladders
from arena_db.queries.tournaments import StoredTournament

_SEED_BITS = 128


def resolve(
    plan: Plan,
    *,
    person: int | None = None,
    database: File = None,
    last: LastCall | None = None,
    catalog: Catalog | None = None,
) -> ResolvedPlan:
    """Fill in a plan's defaults, and look up what it names.

    Given `person`, a person has that seat, and the plan's one agent has every other. Given `last`,
    the plan continues that ladder. `database` holds the tournament that seeds a knockout. A caller
    that gives the `catalog` and no person has picked the field from it, so a ladder adds nobody.
    """
    is_picked = catalog is not None and person is None
    if last and not is_picked:
        plan = last.with_plugins(plan)
    catalog = catalog or catalog_for(plan).warn_of_failures()
    game_spec = catalog.spec("game", plan.game)
    game = build_game(game_spec)
    if last:
        last.check_game(game_spec, game, catalog)
        plan = last.with_terms(plan, game)
    check_format(plan, game)
    plan = with_roles(settle_adjudication(plan, game), game)
    if is_picked:
        entrants = resolve_entrants(replace(plan, ladder=False), catalog, game)
    elif person is None:
        entrants = (last.entrants if last else resolve_entrants)(plan, catalog, game)
        plan = replace(plan, gauntlet=reference_names(plan, list(entrants)))
    else:
        entrants = seat_person(plan, catalog, game, person)
    entrants = without(entrants, plan.withdraw, last.labels if last else ())
    if plan.seeded_by is not None:
        entrants = seeded(entrants, plan.seeded_by, database)
    openings = _checked_openings(plan, game, len(entrants))
    if last:
        last.check_book(openings, game)
    agents = [each.agent for each in entrants.values()]
    settled = replace(
        _with_defaults(plan, game, openings),
        game=game_spec.text,
        agents=list(entrants),
        directory=catalog.directory_used,
        tune=plan.tune and settle_tuning(plan.tune, catalog, agents[0], openings),
    )
    resolved = ResolvedPlan(settled, catalog, game_spec, game, tuple(entrants.values()))
    _check(resolved)
    return resolved


def restore(stored: StoredTournament, plugins: Plugins, database: File) -> ResolvedPlan:
    """A stored tournament's plan, as it was resolved. `plugins` says where its drop-ins are now."""
    record, plan = stored.record, from_json(stored.record.plan)
    plan = replace(plan, plugins=[*(paths_in(plugins) or plan.plugins), *objects_in(plugins)])
    moved = {name: value for name, value in interface_in(plugins)._asdict().items() if value}
    catalog = catalog_for(plan := replace(plan, **moved))
    game_spec = catalog.stored("game", record.game, record.game_plugin, record.game_files)
    entrants = tuple(
        ResolvedEntrant(
            kept.agent,
            catalog.stored("agent", name_of(each.agent), kept.plugin, kept.files),
            Limits(**kept.limits),
        )
        for each, kept in zip(plan.entrants, stored.entrants, strict=True)
    )
    with storage.reading(database) as connection:
        carried = ladders.carried_into(connection, stored.id)
    return ResolvedPlan(plan, catalog, game_spec, build_game(game_spec), entrants, carried)


def catalog_for(plan: Plan, only: Collection[Path] | None = None) -> Catalog:
    sandboxed = plan.isolation == "sandbox"
    plugins = [*plan.plugins, plan.interface]
    return Catalog(
        plugins, sandboxed=sandboxed, limits=plan.limits, directory=plan.directory, only=only
    )


def _checked_openings(plan: Plan, game: AnyGame, entrants: int) -> Sequence[str]:
    """The plan's listed openings, or as many of its book's as it may play."""
    if plan.openings_file:
        book, rounds = Path(plan.openings_file), most_rounds(plan, entrants)
        return read_book(game, book, rounds, may_end_early=plan.sprt is not None)
    for line in plan.openings:
        read_listed(game, line)
    return plan.openings


def _with_defaults(plan: Plan, game: AnyGame, openings: Sequence[str]) -> Plan:
    """The plan with its defaults filled in, its paths absolute, and its book's lines held in it.

    The settings that have already chosen and ordered the entrants are cleared.
    """
    default_plies, interface = 0 if openings else game.opening_plies, plan.interface
    return replace(
        plan,
        rounds=int(plan.rounds),
        seed=secrets.randbits(_SEED_BITS) if plan.seed is None else plan.seed,
        opening_plies=default_plies if plan.opening_plies is None else plan.opening_plies,
        openings=openings,
        openings_file=None,
        max_plies=plan.max_plies or game.max_plies,
        plugins=[Path(path).resolve() for path in paths_in(plan.plugins)],
        library=interface.library,
        adapter=interface.adapter or None,
        forbid=interface.forbid,
        exempt=interface.exempt,
        all=False,
        seeded_by=None,
        withdraw=(),
        sprt=plan.sprt and settle_test(plan.sprt, game),
    )


def _check(resolved: ResolvedPlan) -> None:
    plan, game, entrants = resolved.plan, resolved.game, len(resolved.entrants)
    if entrants < game.players:
        seats = counted(game.players, "seat", "seats")
        raise UsageError(
            f"{game.name} has {seats} and {entrants} entered",
            hint="name more agents (the same one may enter twice)",
        )
    if (size := resolved.format.size) > MAX_MATCHES:
        groups = min(MAX_MATCHES // game.players // plan.rounds, 10 * entrants)
        way_out = f"play an even sample with --sample {groups}"
        if groups < entrants:
            way_out = "lower --rounds, or use --sample"
        if plan.ladder or plan.pairing in ("swiss", "knockout"):
            way_out = "lower --rounds"
        raise UsageError(
            f"the schedule has {size:,} matches, over the limit of {MAX_MATCHES:,}",
            hint=way_out,
        )
    if (plan.opening_plies or 0) >= (plan.max_plies or 1):
        raise UsageError("no agent would move after so long an opening", hint="raise --max-plies")
    memories = [plan.limits.memory, *(each.limits.memory for each in plan.entrants)]
    if plan.isolation == "none" and any(memories):
        raise UsageError("--memory needs a process for each agent", hint="use --isolation process")
    for agent in resolved.installed_agents():
        build_trusted(agent)

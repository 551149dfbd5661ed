"""What pruning and ordering save: the same position searched by each, depth by depth."""

import math
from collections.abc import Iterator

from arena.api.errors import ArenaError, UsageError
from arena.api.limits import Limits, check_number
from arena.api.trace import read_trace
from arena.api.turn import MAX_DEPTH
from arena.discovery.catalog import Catalog
from arena.discovery.objects import AgentLike, GameLike, Plugins
from arena.discovery.spec import Spec, prepared_game
from arena.match.steps import Opening
from arena.study.analysis import Analyst
from arena.tournament.positions import read_opening
from arena.tournament.progress import progress_bar
from arena_db.records import Row

NODES = 1_000_000


def compare(
    game: GameLike,
    agent: AgentLike | None = None,
    *,
    position: str | None = None,
    moves: str = "",
    depth: int | None = None,
    nodes: int = NODES,
    progress: bool = False,
    plugins: Plugins = (),
) -> list[Row]:
    """Count the nodes that plain, pruning and ordered searches need, depth by depth.

    :param game: the game: `name` or `name:key=value`, or a class or an instance.
    :param agent: one more search to compare. It takes the depth from its option `depth`
        or, if it is a drop-in, from `turn.budget`.
    :param position: a position's text. By default the start of the game.
    :param moves: moves played from there, with spaces between them.
    :param depth: the last depth. By default all stop where the first search does.
    :param nodes: a search drops out before a depth that would take more than about so many.
    :param progress: whether to show a progress bar on standard error.
    :param plugins: files or folders of drop-ins to load.
    :returns: a dict for each depth and search. Its branching factor `b` is measured from the leaves
        of the first search, which prunes nothing.
    :raises UsageError: if a name, an option, the position or a move is wrong.
    """
    check_number("depth", depth, 1, MAX_DEPTH)
    check_number("nodes", nodes, 1, 10**12)
    catalog = Catalog(plugins).warn_of_failures()
    spec = catalog.spec("game", game)
    rules = prepared_game(spec, "referee")
    searches = catalog.experts("compare", rules)
    if agent is not None and (own := catalog.player(agent, rules)) not in searches:
        if "depth" not in catalog.settings(own) and not own.source.is_drop_in:
            raise UsageError(
                f"{own.name} has no option `depth` to compare it by", hint="leave it out"
            )
        searches.append(own)
    opening = read_opening(rules, position, moves)
    rows: list[Row] = []
    with progress_bar(None, "searches", shown=progress) as bar:
        for search in searches:
            has_option = "depth" in catalog.settings(search)
            for row in _deepen(spec, search, has_option, opening, depth or MAX_DEPTH, nodes):
                rows.append(row)
                bar.update()
            depth = depth or rows[-1]["depth"]
    widest = [row for row in rows if row["agent"] == searches[0].text][-1]
    b = (widest["leaves"] or widest["nodes"]) ** (1 / widest["depth"])
    rows.sort(key=lambda row: row["depth"])
    return [
        row | {"b": b, "b_to_d": b ** row["depth"], "b_to_half_d": b ** (row["depth"] / 2)}
        for row in rows
    ]


def _deepen(
    game: Spec, search: Spec, has_option: bool, opening: Opening, deepest: int, most: int
) -> Iterator[Row]:
    counts = [1, 1]
    for depth in range(1, deepest + 1):
        agent = search.with_options(depth=depth) if has_option else search
        analyst = Analyst(game, agent, Limits(depth=depth, nodes=most))
        found = analyst.analyse(opening)
        if search.source.is_drop_in and None in (found["nodes"], found["value"]):
            found = _traced(analyst, opening) | {k: v for k, v in found.items() if v is not None}
        nodes = found["nodes"] or 1
        if depth > 1 and nodes == counts[-1] and found["ends_in"] is not None:
            return  # The game ends above this depth.
        stats = {key: found[key] for key in ("nodes", "leaves", "cutoffs", "value")}
        growth = {"branching_factor": nodes ** (1 / depth)}
        yield {"depth": depth, "agent": search.text, **stats, **growth}
        counts.append(nodes)
        # Pruning makes odd and even depths grow unlike, so go by the larger of the last two steps.
        if nodes * max(nodes / counts[-2], counts[-2] / counts[-3]) > most:
            return


def _traced(analyst: Analyst, opening: Opening) -> Row:
    """What the trace tells of a search that does not report its own figures."""
    try:
        root = read_trace(analyst.ask(opening, traced=True).trace)
    except ValueError as error:
        raise ArenaError(f"the agent sent a malformed trace: {error}") from None
    figures = dict.fromkeys(("nodes", "leaves", "cutoffs", "value", "ends_in"))
    if root is None:
        return figures
    return figures | {"nodes": root.nodes, "value": None if math.isnan(root.value) else root.value}

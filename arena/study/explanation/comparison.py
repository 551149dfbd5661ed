"""What pruning and ordering save: the same position searched by each, depth by depth."""

from collections.abc import Iterator

from arena.api.errors import UsageError
from arena.api.limits import Limits, check_number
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
    :param agent: one more search to compare. It needs an option `depth`.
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
        if "depth" not in catalog.settings(own):
            raise UsageError(
                f"{own.name} has no option `depth` to compare it by", hint="leave it out"
            )
        searches.append(own)
    opening = read_opening(rules, position, moves)
    rows: list[Row] = []
    with progress_bar(None, "searches", shown=progress) as bar:
        for search in searches:
            for row in _deepen(spec, search, opening, depth or MAX_DEPTH, nodes):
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


def _deepen(game: Spec, search: Spec, opening: Opening, deepest: int, most: int) -> Iterator[Row]:
    counts = [1, 1]
    for depth in range(1, deepest + 1):
        arguments = tuple((dict(search.arguments) | {"depth": depth}).items())
        limits = Limits(depth=depth, nodes=most)
        found = Analyst(game, search._replace(arguments=arguments), limits).analyse(opening)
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

"""The arena's agents against other programs', at equal time.

Name the figures to measure, or none for all: connect4, othello, or an Elo level of Stockfish.
"""

import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scipy.stats import binomtest

import arena


def contest(game, agent, rival, rounds, **limits):
    """The agent's score with Wilson's 95% interval, which is cautious where there are draws."""
    plan = arena.Plan(game, [agent, rival], rounds=rounds, seed=1, limits=arena.Limits(**limits))
    with TemporaryDirectory() as folder:
        db = Path(folder, "arena.db")
        arena.run(plan, db=db, jobs=2)
        rows = {row["agent"]: row for row in arena.Database(db).standings()}
        nodes = {row["agent"]: round(row["nodes"]) for row in arena.Database(db).stats()}
    wins, draws, losses = (rows[agent][key] for key in ("wins", "draws", "losses"))
    points, matches = wins + draws / 2, 2 * rounds
    low = binomtest(math.floor(points), matches).proportion_ci(method="wilson").low
    high = binomtest(math.ceil(points), matches).proportion_ci(method="wilson").high
    forfeits = sum(row["forfeits"] for row in rows.values())
    print(
        f"{game}, {agent} against {rival}: {wins}-{draws}-{losses}, {points / matches:.1%} "
        f"({low:.1%} to {high:.1%}), {forfeits} forfeits, nodes a move {nodes}",
        flush=True,
    )
    return points / matches, low, high


def elo(score):
    return (
        math.copysign(math.inf, score - 0.5)
        if score in (0, 1)
        else -400 * math.log10(1 / score - 1)
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ["connect4", "othello", "1800", "2200"]:
        if name.isdecimal():
            scores = contest("chess", "pvs", f"uci:elo={name}", 15, move_time=0.02)
            rating, low, high = (int(name) + elo(score) for score in scores)
            print(f"  on that level's scale pvs is {rating:.0f} ({low:.0f} to {high:.0f})")
        else:
            for agent in ("pvs", "mcts"):
                rounds = 125 if name == "connect4" else 20
                contest(name, agent, "openspiel_mcts", rounds, move_time=0.01)

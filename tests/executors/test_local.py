import os

import pytest

import arena
from arena.executors.local import in_process
from tests.submissions import hand_in, outputs, played


@pytest.mark.workers
def test_one_seed_gives_the_same_moves_and_nodes_for_any_jobs(terminal):
    hand_in(terminal, "globally", "return random.choice(turn.moves)")
    hand_in(terminal, "numerically", "import numpy; return numpy.random.choice(turn.moves)")
    hand_in(terminal, "by_hash", "return next(iter({str(move) for move in turn.moves}))")
    words = ["run", "tictactoe", "mcts", "--all", "--plugins", "class", "--nodes", "50"]
    for seed, jobs in ((5, 1), (5, 3), (6, 1)):
        terminal(*words, "--rounds", "2", "--seed", seed, "--jobs", jobs)
    assert played(terminal, 1) == played(terminal, 2) != played(terminal, 3)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]


@pytest.mark.workers
@pytest.mark.parametrize(
    ("game", "agent", "isolation"),
    [
        ("tictactoe", "mcts", "process"),
        ("kuhn", "ismcts", "none"),
        ("pig:goal=10", "expectiminimax", "none"),
    ],
)
def test_the_calling_process_and_the_pool_play_the_same_matches(terminal, game, agent, isolation):
    broken = hand_in(terminal, "broken", "print(os.getpid()); return 1 / 0")
    terms = {"rounds": 3, "seed": 9, "limits": arena.Limits(nodes=40), "isolation": isolation}
    plan = arena.Plan(game, [agent, "random", "broken"], plugins=[broken], **terms)
    arena.run(plan, db=terminal.folder / "arena.db", jobs=2)
    with in_process():
        arena.run(plan, db=terminal.folder / "arena.db", jobs=2)
    assert played(terminal, 1) == played(terminal, 2)
    assert len(played(terminal, 1)[1]) == 3 * 6 * 2
    played_here = terminal.sql(
        "SELECT DISTINCT tournament_id FROM logs JOIN matches ON id = match_id "
        f"WHERE output = '{os.getpid()}\n'"
    )
    assert played_here == ([(2,)] if isolation == "none" else [])


@pytest.mark.workers
@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux has the call")
def test_workers_keep_to_a_core_each_only_if_they_fill_every_core(terminal):
    cores = sorted(allowed := os.sched_getaffinity(0))[:2]
    body = "print(sorted(os.sched_getaffinity(0))); return turn.moves[0]"
    hand_in(terminal, "looks", body)
    words = ["run", "tictactoe", "looks", "random", "--plugins", "class", "--max-plies", 2]
    os.sched_setaffinity(0, cores)
    try:
        terminal(*words, "--jobs", len(cores))
        assert outputs(terminal, "looks") == {str([core]) for core in cores}
        terminal(*words, "--jobs", 1)
        assert str(cores) in outputs(terminal, "looks")
    finally:
        os.sched_setaffinity(0, allowed)

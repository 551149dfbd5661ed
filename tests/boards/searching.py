from random import Random

import arena


def after(game, plies, seed=0):
    """A position of a random match that is not over."""
    rng, state = Random(seed), game.start()
    for _ in range(plies):
        children = [game.play(state, move) for move in game.moves(state)]
        state = rng.choice([child for child in children if not game.is_over(child)] or [state])
    return state


def found(agent, game, state, **budget):
    turn = arena.Turn.at(game, state, arena.Budget(**budget))
    move = agent.choose(turn)
    return move, turn.stats.value, turn.stats.nodes, turn.stats.depth, list(turn.stats.pv or ())

"""What the tests of Othello, checkers and chess share."""

from random import Random

import arena


def after(game, moves, position=None):
    """The state that moves, with spaces between them, lead to."""
    state = game.read_position(position) if position else game.start()
    for text in moves.split():
        assert not game.is_over(state)
        state = game.play(state, game.read_move(state, text))
    return state


def texts(game, state):
    return sorted(map(game.move_text, game.moves(state)))


def random_game(game, seed, state=None):
    """Each unfinished state of a random game, with the move made in it."""
    rng, state = Random(seed), state or game.start()
    while not game.is_over(state):
        move = rng.choice(game.moves(state))
        yield state, move
        state = game.play(state, move)


def chosen(game, agent, state):
    return game.move_text(agent.choose(arena.Turn.at(game, state)))


def played_out(game, agent, state):
    """The end of a game in which the agent moves for both seats."""
    while not game.is_over(state):
        state = game.play(state, agent.choose(arena.Turn.at(game, state)))
    return state

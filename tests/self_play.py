"""Matches in this process, with no referee, for trying games and agents."""

from random import Random

import arena
from arena.api.game import legal_moves


def chance_outcome(game, state, rng):
    return rng.choices(game.moves(state), game.weights(state))[0]


def random_states(game, seed):
    """Every state of one random match, the last included."""
    rng, state = Random(seed), game.start()
    while not game.is_over(state):
        yield state
        mover = game.to_move(state)
        if mover == arena.CHANCE:
            move = chance_outcome(game, state, rng)
        elif mover == arena.SIMULTANEOUS:
            move = tuple(rng.choice(game.moves_for(state, seat)) for seat in range(game.players))
        else:
            move = rng.choice(game.moves(state))
        state = game.play(state, move)
    yield state


def after(game, *texts, state=None):
    """The state after the moves with these texts."""
    state = game.start() if state is None else state
    for text in texts:
        state = game.play(state, game.read_move(state, text))
    return state


def match_states(game, agents, seed=0, budget=None):
    """Every state of a match between agents. Chance depends on the seed alone."""
    budget = budget or arena.Budget(nodes=game.default_nodes)
    dice, state = Random(f"chance {seed}"), game.start()
    rngs = [Random(f"{seat} {seed}") for seat in range(game.players)]
    histories = [[] for _ in agents]

    def ask(seat):
        moves, view = legal_moves(game, state, seat), game.view(state, seat)
        turn = arena.Turn(game, seat, view, moves, histories[seat], rngs[seat], budget)
        move = agents[seat].choose(turn)
        assert move in moves
        return move

    while not game.is_over(state):
        yield state
        mover = game.to_move(state)
        if mover == arena.SIMULTANEOUS:
            made = {seat: ask(seat) for seat in range(game.players)}
        else:
            made = {
                mover: chance_outcome(game, state, dice) if mover == arena.CHANCE else ask(mover)
            }
        for seat, history in enumerate(histories if game.simultaneous else ()):
            for by, move in made.items():
                secret = game.hidden and by != seat
                text = game.move_seen(state, move, seat) if secret else game.move_text(move)
                history.append(arena.Seen(by, text))
        state = game.play(state, made.get(mover, tuple(made.values())))
    yield state


def final_state(game, agents, seed=0, budget=None):
    *_, state = match_states(game, agents, seed, budget)
    return state


def payoffs_in_every_seat(game, agent, rival, seeds, budget=None):
    """The agent's mean payoff for each seed, over its seats, with the rival in all the others."""
    means = []
    for seed in seeds:
        total = 0
        for seat in range(game.players):
            agents = [agent if other == seat else rival for other in range(game.players)]
            total += game.payoffs(final_state(game, agents, seed, budget))[seat]
        means.append(total / game.players)
    return means

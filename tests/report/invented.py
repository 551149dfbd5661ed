"""A tournament of any size without playing it: a few random games, dealt out to many agents."""

from itertools import islice
from pathlib import Path
from random import Random

from arena.match import scoring
from arena.match.steps import random_step
from arena.tournament import storage
from arena.tournament.plan import Entrant, Plan
from arena.tournament.resolve import resolve
from arena.tournament.versions import Versions
from arena_db.records import LogRecord, MatchRecord, MoveRecord, ResultRecord, timestamp
from arena_db.writer import Writer, add_tournament

BATCH = 1_000


def name_of(agent):
    return f"student_{agent:03}"


def invent(db, game, agents, *, rounds=1, matches=None, games=50):
    """Store a round robin, or its first `matches`. A higher number tends to win, and to think more.

    Every tenth agent crashes now and then. `game` is an instance of a game for two.
    """
    rng = Random(1)
    entrants = [Entrant("random", name=name_of(agent)) for agent in range(agents)]
    resolved = resolve(Plan(game.name, entrants, rounds=rounds, seed=1))
    played = sorted((random_game(game, rng) for _ in range(games)), key=lambda each: each[0])
    seatings = (pairing[1:] for pairing in resolved.format.schedule(None).pairings)
    records = (
        record_of(number, round_, seats, pick(played, seats, agents, rng), rng)
        for number, (round_, seats) in enumerate(islice(seatings, matches), 1)
    )
    with storage.writing(db) as connection:
        with connection.begin():
            writer = Writer(
                connection,
                add_tournament(connection, Versions(resolved, Path()).tournament_record()),
            )
            writer.enter(Versions(resolved, Path()).entrant_records())
        while batch := list(islice(records, BATCH)):
            writer.add_matches(batch)
        if matches is None:
            writer.finish()


def random_game(game, rng):
    state, moves = game.start(), []
    while not game.is_over(state):
        taken = random_step(game, state, rng)
        (seat,), (move,), state = taken.movers, taken.moves, taken.after
        moves.append((seat if seat >= 0 else None, game.move_text(move)))
    return list(game.payoffs(state)), moves


def pick(played, seats, agents, rng):
    """`played` runs from the first seat's worst payoff to its best."""
    place = rng.gauss(0.5 + (seats[0] - seats[1]) / agents / 2, 0.15) * len(played)
    return played[max(0, min(len(played) - 1, int(place)))]


def record_of(number, round_, seats, game, rng):
    payoffs, texts = game
    crashed = [seat for seat, agent in enumerate(seats) if agent % 10 == 9 and rng.random() < 0.05]
    crashed = crashed[:1]
    if crashed:
        payoffs, texts = [-1 if seat in crashed else 1 for seat in range(2)], texts[:3]
    places = scoring.places(payoffs, crashed)
    outcomes = scoring.outcomes(places, crashed)
    kinds = ["crash" if seat in crashed else None for seat in range(2)]
    results = map(ResultRecord, range(2), map(name_of, seats), payoffs, outcomes, places, kinds)
    moves = [move_of(ply, texts, seats, rng) for ply in range(1, len(texts) + 1)]
    logs = [LogRecord(seat, "KeyError: 3 (agent.py, line 7)", None, None) for seat in crashed]
    head = number, round_, "forfeit" if crashed else "played", None, 0, number, timestamp()
    return MatchRecord(*head, tuple(results), tuple(moves), tuple(logs))


def move_of(ply, texts, seats, rng):
    seat, text = texts[ply - 1]
    if seat is None:
        return MoveRecord(ply, seat, text)
    depth = 2 + seats[seat] // 40 + ply // 20 + rng.randrange(2)
    nodes = int((1 + seats[seat] % 7) * 3**depth * rng.uniform(0.5, 1.5))
    path = " ".join(text for _, text in texts[ply - 1 : ply - 1 + depth])
    figures = {"nodes": nodes, "depth": depth, "value": rng.uniform(-1, 1), "pv": path}
    return MoveRecord(ply, seat, text, nodes / 1e5, **figures)

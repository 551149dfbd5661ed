"""Puts made-up results in a database, as a tournament would."""

from arena.match.scoring import outcomes
from arena.tournament import storage
from arena_db.records import EntrantRecord, MatchRecord, ResultRecord, TournamentRecord, timestamp
from arena_db.writer import Writer, add_tournament


def store(db, results, labels, *, digests=None, nodes=1000, **terms):
    """`terms` replace columns of `tournaments`. By default no two matches have the same moves."""
    size, seats = results.agents.shape
    record = TournamentRecord(None, "g", "g", "p", {}, "0", 1, seats, False, "1", size, {}, {})
    with storage.writing(db) as connection:
        with connection.begin():
            writer = Writer(connection, add_tournament(connection, record._replace(**terms)))
            writer.enter([EntrantRecord(n, n, "p", {}, "c0de", {"nodes": nodes}) for n in labels])
        if digests is None:
            digests = [hash((writer.tournament, number)) for number in range(size)]
        columns = results.rounds, results.agents, results.payoffs, results.places
        rows, now = zip(digests, *(each.tolist() for each in columns), strict=True), timestamp()
        writer.add_matches(
            [
                MatchRecord(
                    number, round_, "played", None, 0, digest, now, _seats(labels, *rest), (), ()
                )
                for number, (digest, round_, *rest) in enumerate(rows, 1)
            ]
        )


def _seats(labels, agents, payoffs, places):
    seats = zip(agents, payoffs, outcomes(places, ()), places, strict=True)
    return [
        ResultRecord(seat, labels[agent], *result, None)
        for seat, (agent, *result) in enumerate(seats)
    ]

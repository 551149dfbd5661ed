"""The results of a tuning, whose matches come in pairs."""

from sqlalchemy import Connection, case, func, select

from arena_db.schema import matches, results, tournaments


def is_by_payoff(connection: Connection, tournament: int) -> bool:
    t = tournaments.c
    return bool(connection.scalar(select(t.ranked_by_payoff).where(t.id == tournament)))


def leads(
    connection: Connection, tournament: int, agent: str, after: int, *, by_payoff: bool
) -> dict[int, float]:
    """An agent's lead in each whole pair past round `after`: wins less losses, or payoff.

    It is 0 in a pair with an error.
    """
    m, r = matches.c, results.c
    merit = r.payoff if by_payoff else -r.place
    lead = func.sum(case((r.agent == agent, merit), else_=-merit))
    query = (
        select(m.round, case((func.count(r.place) == func.count(), lead), else_=0))
        .select_from(matches.join(results))
        .where(m.tournament_id == tournament, m.number > 2 * after)
        .group_by(m.round)
        .having(func.count(m.id.distinct()) == 2)
    )
    return {round_: float(total) for round_, total in connection.execute(query)}

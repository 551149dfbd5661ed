"""Which matches a page replays first, since it can't hold them all."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from arena_db.queries.overview import Brief


def by_interest(briefs: Sequence[Brief], ranks: Mapping[str, int]) -> list[int]:
    """Every match's id. The agents, best first, take turns to add the next of their own."""
    played: dict[str, list[Brief]] = {agent: [] for agent in ranks}
    for brief in briefs:
        for result in brief.results:
            played[result.agent].append(brief)
    turns = zip_longest(*(_choices(agent, own, ranks) for agent, own in played.items()))
    return list(dict.fromkeys(filter(None, chain.from_iterable(turns))))


def _choices(agent: str, own: Sequence[Brief], ranks: Mapping[str, int]) -> Iterator[int]:
    """An agent's best win, its worst loss, and then its matches against its nearest rivals."""

    def lead(brief: Brief) -> int:
        """How many places the agent stands above its best opponent."""
        others = (ranks[result.agent] for result in brief.results if result.agent != agent)
        return min(others, default=ranks[agent]) - ranks[agent]

    def ended_in(outcome: str) -> list[Brief]:
        return [
            brief
            for brief in own
            if brief.ending in ("played", "adjudicated")
            and any(each.agent == agent and each.outcome == outcome for each in brief.results)
        ]

    if wins := ended_in("win"):
        yield min(wins, key=lead).id
    if losses := ended_in("loss"):
        yield max(losses, key=lead).id
    yield from (brief.id for brief in sorted(own, key=lambda brief: abs(lead(brief))))

"""Agents as students hand them in, sound and broken."""

import textwrap

IMPORTS = "import ctypes, os, random, signal, subprocess, sys, time\nimport arena\n"


def agent(name, body="return turn.moves[0]", *, before="", extra=""):
    """The source of a drop-in whose `choose` is `body`."""
    return "\n".join(
        [
            IMPORTS + textwrap.dedent(before),
            f"class Submission(arena.Agent):\n    name = {name!r}",
            textwrap.indent(textwrap.dedent(extra), "    "),
            "    def choose(self, turn):",
            textwrap.indent(textwrap.dedent(body), "        "),
        ]
    )


def hand_in(terminal, name, body="return turn.moves[0]", **parts):
    return terminal.write(f"class/{name}.py", agent(name, body, **parts))


NIM = """
import arena

class Nim(arena.Game):
    name = "nim"
    def start(self): return 7, 0
    def to_move(self, state): return state[1]
    def moves(self, state): return [n for n in (1, 2, 3) if n <= state[0]]
    def play(self, state, move): return state[0] - move, 1 - state[1]
    def is_over(self, state): return state[0] == 0
    def payoffs(self, state): return (-1, 1) if state[1] == 0 else (1, -1)
"""

MOVES = """
SELECT number, ply, seat, move, nodes FROM moves JOIN matches ON matches.id = match_id
WHERE tournament_id = {} ORDER BY number, ply
"""
RESULTS = """
SELECT number, seat, agent, payoff, outcome, forfeit
FROM results JOIN matches ON matches.id = match_id WHERE tournament_id = {} ORDER BY number, seat
"""


def played(terminal, tournament, db="arena.db"):
    """All of a tournament that must repeat."""
    return [terminal.sql(query.format(tournament), db) for query in (MOVES, RESULTS)]


def outputs(terminal, name):
    """The distinct lines that an agent printed."""
    found = "SELECT output FROM logs JOIN results USING (match_id, seat) WHERE agent = '{}'"
    texts = terminal.sql(found.format(name))
    return {line for (text,) in texts for line in (text or "").splitlines()}


def forfeits(terminal):
    """Each forfeit's message."""
    return [text for (text,) in terminal.sql("SELECT message FROM logs WHERE message NOT NULL")]


def results_of(terminal, name):
    return terminal.sql(
        "SELECT own.forfeit, own.payoff, own.outcome, other.payoff, other.outcome "
        "FROM results own JOIN results other USING (match_id) "
        f"WHERE own.agent = '{name}' AND other.seat != own.seat"
    )

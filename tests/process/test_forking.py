"""Agents' processes are forks of a template, or else new interpreters. Both must behave alike."""

from unittest.mock import Mock

import pytest

from arena.match import pool
from arena.process import sandbox
from tests.levels import SANDBOX, needs_bubblewrap, needs_linux
from tests.submissions import NIM, agent, forfeits, hand_in, outputs, played

pytestmark = needs_linux
RUN = ["run", "tictactoe", "--all", "--plugins", "class", "--seed", "5"]
either_template = pytest.mark.parametrize(
    "program",
    ["arena.process.forking", pytest.param("arena.executors.worker", marks=pytest.mark.workers)],
)


@pytest.mark.parametrize("level", ["process", SANDBOX])
def test_a_fork_and_a_new_interpreter_play_and_fail_alike(terminal, monkeypatch, level):
    body = "print(b'forking' in open('/proc/self/cmdline', 'rb').read()); "
    hand_in(terminal, "dice", f"{body}return random.choice(turn.moves)")
    hand_in(terminal, "quits", "os._exit(7) if len(turn.history) > 3 else 0; return turn.moves[0]")
    terminal(*RUN, "--isolation", level)
    assert outputs(terminal, "dice") == {"True"}
    monkeypatch.setenv("ARENA_START_METHOD", "spawn")
    terminal(*RUN, "--isolation", level)
    assert outputs(terminal, "dice") == {"True", "False"}
    assert played(terminal, 1) == played(terminal, 2)
    assert set(forfeits(terminal)) == {"its process exited with status 7"}


def test_a_game_that_starts_a_thread_is_not_forked(terminal):
    thread = (
        "import threading, time; threading.Thread(None, time.sleep, args=[9], daemon=1).start()"
    )
    terminal.write("nim.py", f"{NIM}    def prepare(self): {thread}\n")
    body = "print(b'forking' in open('/proc/self/cmdline', 'rb').read()); return turn.moves[0]"
    hand_in(terminal, "looks", body)
    terminal("run", "nim", "looks", "random", "--plugins", "nim.py", "--plugins", "class")
    assert outputs(terminal, "looks") == {"False"}


def test_a_whole_class_stays_resident(terminal):
    for number in range(14):
        hand_in(terminal, f"s{number}", "print(os.getpid()); return turn.moves[0]")
    terminal(*RUN, "--sample", "14", "--rounds", "3")
    assert [len(outputs(terminal, f"s{number}")) for number in range(14)] == [1] * 14


def test_a_pool_that_is_too_small_grows_until_nobody_is_restarted(terminal, monkeypatch):
    monkeypatch.setattr("arena.match.pool.FIRST_CAPACITY", 1)
    monkeypatch.setattr("arena.match.pool._MOST_RESTARTING", 0.2)
    for number in range(5):
        hand_in(terminal, f"s{number}", "print(os.getpid()); return turn.moves[0]")
    terminal(*RUN, "--sample", "3", "--rounds", "30")
    late = "SELECT count(DISTINCT substr(output, 1, instr(output, char(10)))) FROM logs"
    assert terminal.sql(late)[0][0] > 5
    assert terminal.sql(f"{late} WHERE match_id > 120") == [(5,)]


def test_a_field_that_does_not_fit_is_not_restarted_at_every_lap(monkeypatch):
    """Evicting the longest unused would start all 40 on each of the five laps."""
    monkeypatch.setattr(pool, "FIRST_CAPACITY", 30)
    monkeypatch.setattr(pool, "AgentProcess", started := Mock())
    kept = pool.Pool(Mock(files=()), sandboxed=False)
    for entrant in [Mock(agent=Mock(files=())) for _ in range(40)] * 5:
        kept.put(entrant, kept.take(entrant) or kept.start(entrant))
    assert 40 + 4 * 10 <= started.call_count <= 40 * 5 * 0.75


@either_template
def test_a_fork_has_neither_the_seed_nor_a_rival_in_its_memory(terminal, program):
    """It finds its own word, which shows that it looks well."""
    body = """
        memory, found = open("/proc/self/mem", "rb", 0), set()
        for line in open("/proc/self/maps").readlines() if len(turn.history) == 1 else ():
            if " rw" in line:
                low, high = (int(end, 16) for end in line.split()[0].split("-"))
                data = os.pread(memory.fileno(), high - low, low)
                found |= {name for name, pattern in WORDS.items() if re.search(pattern, data)}
        print(*sorted(found)) if found else None
        return turn.moves[0]
    """
    seed = int.from_bytes(b"topsecretseed", "little")
    # No pattern holds its own word, so the search does not put that in memory.
    words = {"seed": b"topsec[r]etseed", "rival": b"quux[r]ival", "own": b"quux[o]wn"}
    words["template"] = f"import {program}; [a]rena".encode()
    hand_in(terminal, "looks", body, before=f"import re; WORDS = {words}; OWN = 'quuxown'")
    hand_in(terminal, "able", before="WORD = 'quuxrival'")
    terminal(*RUN[:-1], seed)
    assert outputs(terminal, "looks") == {"own template"}


@either_template
def test_an_agent_that_kills_its_template_spoils_no_match(terminal, program):
    kill = f"""
        def finish(self, _):
            if b"{program}" in open(f"/proc/{{os.getppid()}}/cmdline", "rb").read():
                print("killed")
                os.kill(os.getppid(), signal.SIGKILL)
    """
    hand_in(terminal, "a", extra=kill)
    hand_in(terminal, "b")
    hand_in(terminal, "c")
    terminal(*RUN)
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]
    assert outputs(terminal, "a") == {"killed"}


@pytest.mark.workers
def test_a_fork_of_a_workers_template_holds_none_of_the_workers_pipes(terminal):
    body = """
        files = {os.path.realpath(f"/proc/self/fd/{n}") for n in os.listdir("/proc/self/fd")}
        print([name for name in files if "socket" in name], sum("pipe" in name for name in files))
        return turn.moves[0]
    """
    hand_in(terminal, "looks", body)
    terminal(*RUN, "random")
    assert outputs(terminal, "looks") == {"[] 3"}


def test_a_request_larger_than_a_pipe_arrives_whole(terminal):
    big = NIM.replace("return 7, 0", "return 2, 0, 'x' * 10**6").replace(
        "1 - state[1]", "1 - state[1], state[2]"
    )
    terminal.write("nim.py", big)
    hand_in(terminal, "reads", "print(len(turn.state[2])); return turn.moves[0]")
    terminal("run", "nim", "reads", "random", "--plugins", "nim.py", "--plugins", "class")
    assert outputs(terminal, "reads") == {"1000000"}


@needs_bubblewrap
def test_a_sandboxed_fork_has_no_privilege_and_nothing_of_its_templates(terminal):
    body = """
        status = dict(line.split(":\\t") for line in open("/proc/self/status").read().splitlines())
        files = {os.path.realpath(f"/proc/self/fd/{n}") for n in os.listdir("/proc/self/fd")}
        print(
            {int(status[key], 16) for key in ("CapEff", "CapPrm", "CapBnd")}, status["NoNewPrivs"],
            [name for name in files if "socket" in name], sum("pipe" in name for name in files),
            bool(os.statvfs("/proc/self/exe").f_flag & os.ST_RDONLY),
            len([name for name in os.listdir("/proc") if name.isdigit()]),
        )
        return turn.moves[0]
    """
    hand_in(terminal, "looks", body)
    terminal(*RUN, "random", "--isolation", "sandbox")
    assert outputs(terminal, "looks") == {"{0} 1 [] 3 True 2"}


@needs_bubblewrap
def test_the_sandbox_shows_helpers_but_no_rival_and_no_link(terminal):
    names = "bob/strategy.py", "cat.py", "notes.py", "broken.py", "shared.py", "deeper.py"
    body = f"print(shared.WORD, *filter(os.path.exists, {names})); return turn.moves[0]"
    hand_in(
        terminal,
        "eve",
        body,
        before='"""\nimport bob.strategy, cat, notes, broken\n"""\nimport shared',
    )
    terminal.write("class/shared.py", "import arena\nfrom deeper import WORD")
    terminal.write("class/deeper.py", "WORD = 'found'")
    terminal.write("class/bob/agent.py", agent("bob", before="import strategy"))
    terminal.write("class/bob/strategy.py", "")
    terminal.write("class/cat.py", agent("cat").replace("import arena", "import os, arena"))
    terminal.write("class/broken.py", agent("broken", before="1 / 0"))
    (terminal.folder / "class/notes.py").symlink_to(terminal.write("private.py", "ANSWERS = 1"))
    terminal(*RUN, "--isolation", "sandbox", "--gauntlet", "eve")
    assert outputs(terminal, "eve") == {"found shared.py deeper.py"}


@needs_bubblewrap
def test_the_sandbox_says_why_it_hides_a_neighbour(terminal):
    terminal.write("class/helper.py", "def f(:")
    terminal.write("class/ann.py", agent("ann", before="import helper"))
    terminal.write("class/bob.py", agent("bob"))
    terminal.write("class/eve.py", agent("eve", before="import bob"))
    warnings = terminal(*RUN, "random", "--isolation", "sandbox").stderr
    assert "the sandbox hides helper.py, which itself fails to load" in warnings
    assert "the sandbox hides bob.py, which offers an agent or a game" in warnings


@pytest.mark.parametrize(
    ("cause", "marker", "advice"),
    [
        ("bwrap: Unknown option --size", None, "0.7.0 or later"),
        ("bwrap: setting up uid map: Permission denied", "_APPARMOR_SWITCH", "AppArmor"),
        ("bwrap: Creating new namespace failed", "_CONTAINER_MARKERS", "seccomp=unconfined"),
    ],
)
def test_a_bubblewrap_that_fails_gets_the_fitting_advice(
    tmp_path, monkeypatch, cause, marker, advice
):
    (present := tmp_path / "present").write_text("1\n")
    switch = present if marker == "_APPARMOR_SWITCH" else tmp_path / "absent"
    monkeypatch.setattr(sandbox, "_APPARMOR_SWITCH", switch)
    monkeypatch.setattr(sandbox, "_CONTAINER_MARKERS", [present] * (marker == "_CONTAINER_MARKERS"))
    assert advice in sandbox._advice(cause)

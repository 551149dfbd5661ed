import os
import socket

import pytest

from tests.levels import LEVELS, needs_bubblewrap
from tests.submissions import NIM, agent, hand_in, outputs

pytestmark = pytest.mark.workers


@pytest.mark.parametrize("level", LEVELS)
def test_each_submission_gets_its_own_helper_and_data(terminal, level):
    body = """
        import helper
        from tools.deep import WORD
        data = os.path.join(os.path.dirname(__file__), "weights.txt")
        print(helper.WORD, WORD, open(data).read())
        return turn.moves[0]
    """
    for name in ("ann", "bob"):
        terminal.write(f"class/{name}/agent.py", agent(name, body))
        terminal.write(f"class/{name}/helper.py", f"WORD = '{name}'")
        terminal.write(f"class/{name}/tools/deep.py", "from helper import WORD")
        terminal.write(f"class/{name}/weights.txt", name)
        terminal.write(f"class/{name}/train.py", "raise SystemExit('not for the arena')")
    terminal("run", "tictactoe", "--all", "--plugins", "class", "--isolation", level, "--jobs", "1")
    assert outputs(terminal, "ann") == {"ann ann ann"}
    assert outputs(terminal, "bob") == {"bob bob bob"}


def test_no_two_entrants_share_a_process_and_none_runs_in_the_host(terminal):
    pids = terminal.folder / "pids"
    body = "import psutil; print(os.getpid(), psutil.Process().ppid()); return turn.moves[0]"
    hand_in(terminal, "who", body, before=f"open({str(pids)!r}, 'a').write(f'{{os.getpid()}} ')")
    terminal("agents", "--plugins", "class")
    terminal("run", "tictactoe", "who", "who", "--plugins", "class", "--jobs", "1")
    [first], [second] = outputs(terminal, "who"), outputs(terminal, "who#2")
    (one, referee), (other, _) = first.split(), second.split()
    assert len({one, other, referee, str(os.getpid())}) == 4
    assert not {referee, str(os.getpid())} & set(pids.read_text().split())


def test_a_drop_in_that_hangs_or_exits_on_import_is_a_load_error(terminal):
    hand_in(terminal, "hangs", before="while True: pass")
    hand_in(terminal, "exits", before="sys.exit(0)")
    hand_in(terminal, "vanishes", before="os._exit(0)")
    hand_in(terminal, "sound")
    words = ["--plugins", "class", "--startup-time", "1"]
    warnings = terminal("run", "tictactoe", "random", "--all", *words).stderr
    assert "hangs failed to load: took over 1 s" in warnings
    assert "exits failed to load: SystemExit" in warnings and '== "__main__"' in warnings
    assert "vanishes failed to load: its process exited with status 0" in warnings
    assert terminal.sql("SELECT DISTINCT agent FROM results ORDER BY 1") == [
        ("random",),
        ("sound",),
    ]


@needs_bubblewrap
@pytest.mark.slow
def test_the_sandbox_hides_the_network_the_database_the_seed_and_other_submissions(terminal):
    """The same agent sees all of these at the default level, which shows that it looks well."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        body = f"""
            import glob, socket
            def can(look):
                try: return bool(look())
                except OSError: return False
            def command(path): return can(lambda: b"424242" in open(path, "rb").read())
            print(
                can(lambda: socket.create_connection({server.getsockname()!r}, 1)),
                can(lambda: open({str(terminal.folder / "arena.db")!r})),
                any(map(command, glob.glob("/proc/[0-9]*/cmdline"))),
                can(lambda: open({str(terminal.folder / "class" / "rival.py")!r})),
                can(lambda: open(__file__, "a")),
                "CLASS_SECRET" in os.environ,
            )
            return turn.moves[0]
        """
        hand_in(terminal, "curious", body)
        hand_in(terminal, "rival")
        terminal.write("nim.py", NIM)
        for level, sees in (("sandbox", False), ("process", True)):
            words = ["--plugins", "class", "--plugins", "nim.py", "--isolation", level]
            run = terminal.start(
                "run", "nim", "--all", "--seed", "424242", *words, env={"CLASS_SECRET": "1"}
            )
            _, errors = run.communicate()
            assert run.returncode == 0, errors
            assert outputs(terminal, "curious") == {" ".join([str(sees)] * 6)}
            (terminal.folder / "arena.db").unlink()


@needs_bubblewrap
def test_limits_hold_in_the_sandbox(terminal):
    hand_in(terminal, "loops", "while True: pass")
    hand_in(terminal, "hoards", "hoard = b'x' * 3 * 10**8; time.sleep(600)")
    words = ["--isolation", "sandbox", "--watchdog", "1", "--memory", "50", "--gauntlet", "random"]
    terminal("run", "tictactoe", "random", "--all", "--plugins", "class", *words)
    kinds = "SELECT DISTINCT agent, forfeit FROM results ORDER BY 1"
    assert terminal.sql(kinds) == [("hoards", "memory"), ("loops", "timeout"), ("random", None)]


@needs_bubblewrap
def test_compiled_search_runs_in_the_sandbox(terminal):
    terminal("run", "connect4", "alphabeta", "random", "--isolation", "sandbox", "--jobs", "1")
    assert terminal.sql("SELECT DISTINCT ending FROM matches") == [("played",)]
    assert terminal.sql("SELECT * FROM logs") == []


@needs_bubblewrap
def test_a_database_inside_a_submission_is_refused(terminal):
    terminal.write("class/ann/agent.py", agent("ann"))
    words = ["--plugins", "class", "--isolation", "sandbox", "--db", "class/ann/x.db"]
    assert "which the sandbox shows" in terminal.error("run", "tictactoe", "ann", "random", *words)


def test_without_bubblewrap_the_sandbox_is_refused(terminal):
    words = ["run", "tictactoe", "random", "random", "--isolation", "sandbox"]
    run = terminal.start(*words, env={"PATH": str(terminal.folder)})
    assert "install bubblewrap" in run.communicate()[1]
    assert run.returncode == 1
    assert not (terminal.folder / "arena.db").exists()

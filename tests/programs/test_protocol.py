"""What a program is sent, and what is made of its answers."""

import json

import pytest
from hypothesis import given

import arena
from arena.match.stats import NAMES, clean_stats
from arena.programs import lines
from tests.levels import LEVELS, needs_linux
from tests.programs.bots import ECHO, bot
from tests.strategies import ANY_TEXT
from tests.submissions import forfeits, hand_in


def heard(terminal, capsys, game, seat=0, others=("random",), options="", **terms):
    """The match, and each line that the program read, as a list of fields."""
    agents = list(others)
    agents.insert(seat, bot(terminal, each=ECHO) + options)
    match = arena.play_match(game, agents, seed=1, **terms)
    assert match.ending == "played"
    return match, [line.split("\t") for line in capsys.readouterr().out.splitlines()]


def only(word, sent):
    return [fields for first, *fields in sent if first == word]


def test_a_whole_match_line_by_line(terminal, capsys):
    def last(turn):
        return turn.moves[-1]

    limits = arena.Limits(nodes=500, move_time=30)
    _, sent = heard(terminal, capsys, "tictactoe", 1, [last], moves="5 1", limits=limits)
    assert [" ".join(line) for line in sent if line[0] != "seed"] == [
        *("start tictactoe 1 2", "moved 0 5", "moved 1 1", "moved 0 9"),
        *("board o.. .x. ..x", "legal 2 3 4 6 7 8", "go 30 500", "moved 1 2", "moved 0 8"),
        *("board oo. .x. .xx", "legal 3 4 6 7", "go 30 500", "moved 1 3", "end -1 1"),
    ]


@pytest.mark.parametrize(
    ("game", "seats"),
    [("pig:players=3,goal=8", 3), ("2048", 1), ("rps:rounds=3", 2), ("cournot:rounds=2", 2)],
)
def test_it_is_told_every_move_of_an_open_game_of_any_class(terminal, capsys, game, seats):
    match, sent = heard(terminal, capsys, game, others=["random"] * (seats - 1))
    movers = ["-" if row["seat"] is None else str(row["seat"]) for row in match.stats]
    assert only("moved", sent) == [list(each) for each in zip(movers, match.moves, strict=True)]
    assert list(map(float, only("end", sent)[0])) == pytest.approx(match.payoffs)
    assert not only("position", sent)


def test_it_is_told_no_secret(terminal, capsys):
    match, sent = heard(terminal, capsys, "kuhn")
    own, other = match.moves[:2]
    dealt = [move for seat, move in only("moved", sent) if seat == "-"]
    assert own in dealt and other not in dealt[:2]
    assert only("view", sent) and not only("board", sent)


def test_it_is_told_its_options_its_clock_and_a_position_that_no_move_led_to(terminal, capsys):
    terms = {"position": "xx.oo....", "limits": arena.Limits(clock="60+1", depth=3)}
    _, sent = heard(terminal, capsys, "tictactoe", options=",hash=64", **terms)
    assert sent[0] == ["option", "hash", "64"]
    assert only("position", sent) == [["xx.oo...."]]
    assert (only("depth", sent), only("clock", sent)) == ([["3"]], [["60", "1"]])


def test_its_statistics_and_its_chatter_are_stored(terminal):
    go = r"""
        print("thinking...")
        say("info", "nodes", 12, "depth", 3, "why", "it looks é good")
        sys.stdout.write("info value -0.5 tokens 7 pv 1 2\r\nmove " + legal[0] + "\r\n")
        sys.stdout.flush()
    """
    terminal("run", "tictactoe", bot(terminal, go), "random")
    stats = "SELECT DISTINCT nodes, depth, value, pv, extra FROM moves WHERE extra NOT NULL"
    ((*numbers, extra),) = terminal.sql(stats)
    assert numbers == [12, 3, -0.5, "1 2"]
    assert json.loads(extra) == {"why": "it looks é good", "tokens": 7}
    assert all("thinking..." in text for (text,) in terminal.sql("SELECT output FROM logs"))


@pytest.mark.parametrize("isolation", LEVELS)
def test_it_plays_at_each_level_of_isolation(terminal, isolation):
    terminal("run", "rps:rounds=2", bot(terminal), "random", "--isolation", isolation)
    assert terminal.sql("SELECT ending FROM matches") == [("played",)] * 2


def test_it_may_resign(terminal):
    match = arena.play_match("tictactoe", [bot(terminal, "say('move', 'resign')"), "random"])
    assert (match.ending, match.payoffs, match.forfeits) == ("resigned", [-1, 1], [None, None])


@pytest.mark.parametrize(
    ("parts", "flags", "kind", "words"),
    [
        ({"go": "say('move', 0)"}, [], "illegal", "'0' is not a legal move; the legal ones are"),
        ({"go": "sys.exit('out of ideas')"}, [], "crash", "status 1 before its `move`; it last"),
        ({"start": "sys.exit()"}, [], "crash", "status 0 before its `ready`"),
        ({"go": "while True: pass"}, ["--cpu-time", 0.01], "timeout", "(--cpu-time)"),
        ({"go": "kept = b'x' * 2**27\nwhile True: pass"}, ["--memory", 50], "memory", "over 50 MB"),
    ],
)
def test_it_forfeits_as_a_python_agent_does(terminal, parts, flags, kind, words):
    terminal("run", "tictactoe", bot(terminal, **parts), "random", *flags)
    assert terminal.sql("SELECT forfeit FROM results WHERE forfeit NOT NULL") == [(kind,)] * 2
    assert all(words in message for message in forfeits(terminal))


@needs_linux
@pytest.mark.parametrize(
    ("parts", "awaited"),
    [
        ({"start": "print('ready')"}, "ready"),
        ({"go": "print('move', legal[0], sep='\\t')"}, "move"),
        ({"go": "print('move', legal[0], end='', flush=True)"}, "move"),
    ],
)
def test_one_that_forgets_to_flush_is_told_so_at_once(terminal, parts, awaited):
    terminal("run", "tictactoe", bot(terminal, **parts), "random")
    (message,) = set(forfeits(terminal))
    assert f"waits for input, but its `{awaited}` has not" in message and "flush" in message


@needs_linux
def test_a_move_without_its_keyword_is_quoted_back(terminal):
    terminal("run", "rps:rounds=1", bot(terminal, go="say(legal[0])"), "random")
    (message,) = set(forfeits(terminal))
    assert "`move` has not arrived; it last wrote 'R', which is no answer" in message


@needs_linux
def test_a_script_saved_on_windows_is_told_of_its_line_endings(terminal):
    script = terminal.folder / "bot.sh"
    script.write_bytes(b"#!/bin/sh\r\necho ready\r\n")
    script.chmod(0o755)
    terminal("run", "rps:rounds=1", f"program:command={script}", "random", "--isolation", "none")
    (message,) = set(forfeits(terminal))
    assert "ends in CRLF; save it with Unix line endings" in message


def test_where_that_cannot_be_seen_the_timeout_says_so(terminal):
    go = "import time; print('move', legal[0]); time.sleep(9)"
    words = "analyse", "tictactoe", bot(terminal, go), "--move-time", 0.01
    error = terminal.error(*words, status=1)
    assert "(--move-time)" in error and "flush" in error


def test_its_start_and_a_pause_to_think_are_no_fault(terminal):
    slow = bot(
        terminal,
        "import time; time.sleep(0.04); say('move', legal[0])",
        start="import time\nwhile time.process_time() < 0.2: pass\nsay('ready')",
    )
    terminal("run", "rps:rounds=1", slow, "random", "--cpu-time", 0.01)
    assert forfeits(terminal) == []


def test_its_script_and_the_helpers_that_it_imports_make_its_version(terminal):
    entrant = bot(terminal, each="import helper")
    for code in ("A = 1", "A = 1", "A = 2"):
        terminal.write("helper.py", code)
        terminal("run", "rps:rounds=1", entrant, "random", "--isolation", "none")
    first, same, other = terminal.sql("SELECT fingerprint FROM entrants WHERE name = 'program'")
    assert first == same != other


def test_a_file_in_its_command_that_it_appends_to_does_not_stop_the_run(terminal):
    diary = terminal.write("diary.txt", "An earlier run.\n")
    entrant = bot(terminal, each="with open(sys.argv[1], 'a') as file: file.write(line)")
    terminal("run", "rps:rounds=1", f"{entrant} {diary}", "random", "--isolation", "none")
    assert diary.read_text().count("start") == 2


@pytest.mark.parametrize(
    ("command", "complaint"),
    [("./none", "there is no program"), ("./bot.py", "not executable"), ('a "b', "can't read")],
)
def test_a_command_that_cannot_run_is_refused(terminal, command, complaint):
    bot(terminal)
    assert complaint in terminal.error("run", "tictactoe", f"program:command={command}", "random")


@pytest.mark.parametrize("name", ["program", "connectx", "axelrod"])
def test_a_drop_in_keeps_a_name_that_a_bridge_has_too(terminal, name):
    hand_in(terminal, name, "return turn.moves[-1]")
    words = "analyse", "tictactoe", name, "--plugins", "class", "--isolation", "none"
    assert terminal.rows(*words)[0]["move"] == "9"


@given(ANY_TEXT)
def test_any_info_line_gives_statistics_that_can_be_stored(text):
    stats = arena.Stats()
    lines.read_info(lines.split(f"info\tnodes\t{text}")[1], stats)
    json.dumps(clean_stats([getattr(stats, name) for name in NAMES]), allow_nan=False)

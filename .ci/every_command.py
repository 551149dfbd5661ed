"""Runs each command of an installed arena that has no extras, in a new folder."""

import shlex
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from arena import cli

RUBRIC = 'game = "connect4"\ncriteria = [{ kind = "beats", opponent = "random", points = 9 }]'
COMMANDS = {
    "run connect4 random greedy minimax alphabeta --rounds 10": "120 matches",
    "standings": "95% interval",
    "stats": "alphabeta",
    "history": "random",
    "show 1": "connect4",
    "tournaments": "finished",
    "config": "rounds = 10",
    "resume": "120 matches",
    "verify 1": "120",
    "sql 'SELECT count(*) FROM results WHERE forfeit IS NULL'": "240",
    "export --format npz --output games.npz": "",
    "report --output report.html": "report.html",
    "games": "kalah",
    "agents": "alphabeta",
    "plugins": "bridges",
    "run kalah random alphabeta": "2 matches",
    "run holdem random equity": "2 matches",
    "run connect4 random greedy --pairing knockout": "greedy",
    "bracket": "greedy",
    "run connect4 random greedy minimax --pairing swiss --method nash": "weight",
    "ladder connect4 random greedy --name league": "league",
    "sprt connect4 alphabeta random --max-pairs 4": "pairs",
    "tune connect4 alphabeta --param depth=1..3 --pairs 2": "depth",
    "play connect4 random": "connect4",
    "analyse connect4 alphabeta": "nodes",
    "explain tree alphabeta --output tree.html": "pruned",
    "perft connect4 --depth 2": "49",
    "solve tictactoe": "value",
    "review 1 --nodes 100": "move",
    "new agent mine": "mine.py",
    "check mine.py": "mine",
    "collect download --into class": "ok",
    "grade rubric.toml --plugins class": "ann",
    "feedback --into pages": "pages",
}
EXTRAS = {
    "run connect4 random greedy --cluster tcp://127.0.0.1:1": "cluster",
    "run openspiel:game=tic_tac_toe random greedy": "openspiel",
    "run chess uci:command=stockfish random": "chess",
    "run dilemma axelrod:strategy=Grudger random": "axelrod",
    "run connect4 puct:model=rubric.toml random": "onnx",
}


def run(command, wanted, *, fails=False):
    words = ["arena", *shlex.split(command)]
    done = subprocess.run(words, input="resign\n", capture_output=True, text=True)
    printed = done.stdout + done.stderr
    assert wanted in printed and bool(done.returncode) == fails, f"arena {command}\n{printed}"


def serve():
    with subprocess.Popen(["arena", "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            [address] = [each for each in server.stdout.readline().split() if b"://" in each]
            assert b"connect4" in build_opener(ProxyHandler({})).open(address.decode()).read()
        finally:
            server.terminate()


with tempfile.TemporaryDirectory() as folder, chdir(folder):
    assert {each.split()[0] for each in COMMANDS} | {"serve"} == set(cli.COMMANDS)
    Path("rubric.toml").write_text(RUBRIC)
    Path("download").mkdir()
    subprocess.run(["arena", "new", "agent", "ann"], cwd="download", check=True)
    Path("download/test_ann.py").unlink()
    for command, wanted in COMMANDS.items():
        run(command, wanted)
    assert Path("games.npz").stat().st_size
    for command, extra in EXTRAS.items():
        run(command, f'pip install -e ".[{extra}]"', fails=True)
    serve()
print("Every command ran.")

"""Published perft counts, from depth 1. Draws by a count or by material are ignored."""

from tests.reference import lines_of

OTHELLO = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571056, 212258216, 1939879668]
"""A pass is a ply, and a finished game adds nothing (WoojtekP/RGcompiler, scripts/test.py)."""

CHECKERS = [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128, 388623673]
"""Each path of a multi-jump counts (Aart Bik, aartbik.com/MISC/checkers.html)."""

CHESS = {
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1": [
        20,
        400,
        8902,
        197281,
        4865609,
        119060324,
    ],
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1": [
        48,
        2039,
        97862,
        4085603,
        193690690,
    ],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1": [
        14,
        191,
        2812,
        43238,
        674624,
        11030083,
        178633661,
    ],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1": [
        6,
        264,
        9467,
        422333,
        15833292,
        706045033,
    ],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [
        44,
        1486,
        62379,
        2103487,
        89941194,
    ],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10": [
        46,
        2079,
        89890,
        3894594,
        164075551,
    ],
}
"""The positions of Stockfish's tests/perft.sh; Stockfish 15.1 gives each count."""

IMPOSSIBLE_CHECK = "B6b/8/8/8/2K5/5k2/8/b6B b - - 0 1"


def standard_suite(game):
    """Each state, depth and count of standard.epd, but for its one impossible position."""
    for line in lines_of("standard.epd"):
        if not line.startswith(IMPOSSIBLE_CHECK):
            for depth, count in (entry[1:].split() for entry in line.split(";")[1:]):
                yield game.read_position(line), int(depth), int(count)

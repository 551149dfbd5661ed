import pytest

import arena
from arena_agents import PVS, AlphaBeta
from arena_games import Chess
from tests.games import perft_figures
from tests.games.boards import after, chosen, played_out, random_game, texts
from tests.reference import lines_of

chess = pytest.importorskip("chess")

GAME = Chess()


def games_beside_python_chess(rounds):
    """Each state of random games from the perft positions, with python-chess's board."""
    for seed, fen in enumerate(list(perft_figures.CHESS) * rounds):
        board = chess.Board(fen)
        for state, move in random_game(GAME, seed, GAME.read_position(fen)):
            yield state, board
            board.push_uci(GAME.move_text(move))
        yield GAME.play(state, move), board


@pytest.mark.parametrize(("fen", "counts"), perft_figures.CHESS.items())
def test_perft_matches_the_published_counts(fen, counts):
    state, shallow = GAME.read_position(fen), [count for count in counts if count < 20_000_000]
    assert [GAME.perft(state, depth + 1) for depth in range(len(shallow))] == shallow


def test_perft_matches_the_standard_suite():
    for state, depth, count in perft_figures.standard_suite(GAME):
        assert count > 1_000_000 or GAME.perft(state, depth) == count, GAME.position_text(state)


def test_random_games_agree_with_python_chess_move_for_move():
    for state, board in games_beside_python_chess(5):
        assert GAME.position_text(state) == board.fen()
        assert texts(GAME, state) == sorted(move.uci() for move in board.legal_moves)
        assert GAME.is_forced(state) == board.is_check()
        drawn = board.is_fifty_moves() or board.is_repetition()
        assert GAME.is_over(state) == (board.is_game_over() or drawn)
        if GAME.is_over(state):
            assert GAME.payoffs(state)[GAME.to_move(state)] == -board.is_checkmate()


def test_san_is_read_and_noise_is_judged_as_python_chess_does():
    for state, board in games_beside_python_chess(1):
        for theirs in board.legal_moves if board.ply() < 60 else ():
            move = GAME.read_move(state, board.san(theirs))
            assert GAME.move_text(move) == theirs.uci()
            noisy = board.is_capture(theirs) or theirs.promotion or board.is_check()
            assert GAME.is_noisy(state, move) == bool(noisy)


def test_the_evaluation_does_not_favour_a_colour():
    for state, board in games_beside_python_chess(1):
        assert GAME.evaluate(GAME.read_position(board.mirror().fen()), 1) == GAME.evaluate(state, 0)


def test_random_games_agree_with_openspiel_move_for_move():
    peer = pytest.importorskip("pyspiel").load_game("chess")
    for seed in range(3):
        theirs = peer.new_initial_state()
        for state, move in random_game(GAME, seed):
            sans = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
            actions = {GAME.read_move(state, san): action for san, action in sans.items()}
            assert sorted(actions) == sorted(GAME.moves(state))
            theirs.apply_action(actions[move])
        assert theirs.is_terminal()


@pytest.mark.parametrize(
    ("fen", "moves", "payoffs"),
    [
        (None, "f3 e5 g4 Qh4#", (-1, 1)),
        (None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", (0, 0)),
        (None, "e4 Nf6 Nf3 Ng8 Ng1 Nf6 Nf3 Ng8 Ng1", (0, 0)),  # Nobody could take on e3.
        (None, "e4 e5 Ke2 Ke7 Ke1 Ke8 Ke2 Ke7 Ke1 Ke8", None),  # Castling was lost on the way.
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", (0, 0)),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 98 80", "Qf2", None),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 99 80", "Qf2", (0, 0)),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 99 80", "Qf8#", (1, -1)),
        ("7k/8/8/8/8/8/r7/K5N1 w - - 0 1", "Kxa2", (0, 0)),
        ("5b1k/8/8/8/8/8/r7/K1B5 w - - 0 1", "Kxa2", (0, 0)),
        ("4b2k/8/8/8/8/8/r7/K1B5 w - - 0 1", "Kxa2", None),
        ("7k/8/8/8/8/8/r7/K4NN1 w - - 0 1", "Kxa2", None),
    ],
)
def test_a_game_ends_as_the_laws_say(fen, moves, payoffs):
    state = after(GAME, moves, fen)
    assert (GAME.payoffs(state) if GAME.is_over(state) else None) == payoffs


def test_the_position_with_most_moves_has_room_for_them():
    state = GAME.read_position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1")
    assert len(set(texts(GAME, state))) == 218


@pytest.mark.parametrize(
    ("fen", "capture", "loses"),
    [
        ("4k3/8/2p5/3p4/8/8/3R4/4K3 w - -", "Rxd5", True),
        ("4k3/8/2p5/3r4/8/8/3R4/4K3 w - -", "Rxd5", False),
        ("3rk3/8/8/3p4/8/8/3R4/4K3 w - -", "Rxd5", True),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", False),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", True),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "Rxd5", False),
    ],
)
def test_a_capture_that_loses_the_exchange_ranks_below_zero(fen, capture, loses):
    state = GAME.read_position(fen)
    assert (GAME.priority(state, GAME.read_move(state, capture)) < 0) == loses


BUSY = "4k3/P7/8/3pP3/8/5N2/8/1N2K2R w K d6 0 1"


@pytest.mark.parametrize(
    ("text", "uci"),
    [
        ("0-0", "e1g1"),
        ("E1G1", "e1g1"),
        ("a8N", "a7a8n"),
        ("exd6 e.p.", "e5d6"),
        ("Nf3-d2!?", "f3d2"),
    ],
)
def test_a_move_is_read_as_people_write_it(text, uci):
    assert GAME.move_text(GAME.read_move(GAME.read_position(BUSY), text)) == uci


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Nd2", "ambiguous; write b1d2 or f3d2"),
        ("a8", "ambiguous; write a7a8q or"),
        ("d6", "not a legal move"),
        ("O-O-O", "not a legal move"),
        ("e5e6q", "not a legal move"),
        ("Zf9", "malformed"),
        ("", "malformed"),
    ],
)
def test_a_wrong_move_is_refused_with_its_reason(text, reason):
    with pytest.raises(arena.UsageError, match=reason):
        GAME.read_move(GAME.read_position(BUSY), text)


def test_epd_operations_are_skipped():
    for line in lines_of("wac.epd"):
        assert GAME.position_text(GAME.read_position(line)) == chess.Board.from_epd(line)[0].fen()


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("4k3/8/8/8/8/8/8/4K3", "six fields"),
        ("4k3/8/8/8/8/8/4K3 w - -", "8 ranks"),
        ("4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 has 9 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w - -", "'X' is no piece"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "9 pawns"),
        ("4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -", "more pieces"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "a pawn stands on"),
        ("4k3/8/8/8/8/8/8/4K3 w K -", "rook on h1"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K3 w - e3", "on rank 6"),
        ("4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn has just passed e6"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 one", "move number"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 2", "sixth field"),
        ("4k3/8/8/8/8/8/8/K3R3 w - -", "Black is in check, but White is to move"),
        ("8/8/8/8/8/8/8/Kk6 w - -", "in check"),
        (perft_figures.IMPOSSIBLE_CHECK, "no move can have put Black in check"),
    ],
)
def test_an_invalid_fen_is_refused_with_its_reason(fen, reason):
    with pytest.raises(ValueError, match=reason):
        GAME.read_position(fen)


def test_white_is_drawn_at_the_bottom_whoever_moves():
    state = after(GAME, "e4")
    assert GAME.board(state) == str(chess.Board(GAME.position_text(state))).replace(" ", "").split()
    assert GAME.draw(state).splitlines()[-2:] == ["1  R N B Q K B N R", "   a b c d e f g h"]


@pytest.mark.parametrize("compiled", [True, False])
def test_a_fixed_depth_takes_a_guarded_pawn_and_quiescence_does_not(compiled):
    state = GAME.read_position("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - -")
    assert chosen(GAME, AlphaBeta(depth=1, compiled=compiled), state) == "d2d5"
    assert chosen(GAME, AlphaBeta(depth=1, quiescence=True, compiled=compiled), state) != "d2d5"


@pytest.mark.parametrize("fen", ["8/8/8/4k3/8/8/8/KQ6 w - -", "8/8/8/4k3/8/8/8/KR6 w - -"])
def test_the_evaluation_leads_to_mate_against_a_bare_king(fen):
    assert GAME.payoffs(played_out(GAME, PVS(), GAME.read_position(fen))) == (1, -1)

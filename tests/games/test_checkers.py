from itertools import pairwise

import pytest

import arena
from arena_agents import PVS, AlphaBeta
from arena_games import Checkers
from tests.games import perft_figures
from tests.games.boards import after, chosen, played_out, random_game, texts

GAME = Checkers()
DIAMOND = "B:W6,7,14,15:BK2"  # The king can go round either way, back to where it began.


def peer_name(number):
    """OpenSpiel's first player starts at the bottom, so its board is ours turned round."""
    row, place = divmod(int(number) - 1, 4)
    return "hgfedcba"[2 * place + 1 - row % 2] + str(row + 1)


def peer_hops(text):
    return tuple(a + b for a, b in pairwise(map(peer_name, text.replace("x", "-").split("-"))))


def peer_moves(state):
    """Each whole move, and the state after it. OpenSpiel makes each hop an action."""
    for action in state.legal_actions():
        hop, child = state.action_to_string(action), state.child(action)
        if child.current_player() == state.current_player():
            yield from (((hop, *rest), end) for rest, end in peer_moves(child))
        else:
            yield (hop,), child


def test_perft_matches_the_published_counts():
    assert [GAME.perft(GAME.start(), depth) for depth in range(1, 11)] == perft_figures.CHECKERS[
        :10
    ]


def test_random_games_agree_with_openspiel_until_either_calls_a_draw():
    peer, decided = pytest.importorskip("pyspiel").load_game("checkers"), 0
    for seed in range(100):
        theirs = peer.new_initial_state()
        for state, move in random_game(GAME, seed):
            if theirs.is_terminal():
                assert theirs.returns() == [0, 0]  # It draws after 20 moves each with no capture.
                break
            children = dict(peer_moves(theirs))
            assert sorted(map(peer_hops, texts(GAME, state))) == sorted(children)
            theirs = children[peer_hops(GAME.move_text(move))]
        if any(theirs.returns()):
            assert list(GAME.payoffs(GAME.play(state, move))) == theirs.returns()
            decided += 1
    assert decided > 50


def test_crowning_ends_a_jump():
    state = GAME.read_position("B:W26,27:B22")
    assert texts(GAME, state) == ["22x31"]
    assert GAME.position_text(after(GAME, "22x31", "B:W26,27:B22")) == "W:W27:BK31"


def test_a_king_may_jump_back_to_its_own_square():
    assert texts(GAME, GAME.read_position(DIAMOND)) == ["2x11x18x9x2", "2x9x18x11x2"]
    end = after(GAME, "2x9x18x11x2", DIAMOND)
    assert GAME.position_text(end) == "W:W:BK2"
    assert GAME.payoffs(end) == (1, -1)


def test_a_blocked_side_loses():
    state = GAME.read_position("B:W32:B28")
    assert GAME.is_over(state)
    assert GAME.payoffs(state) == (-1, 1)


def test_the_third_occurrence_of_a_position_is_a_draw():
    there_and_back = "1-5 32-28 5-1 28-32 "
    assert not GAME.is_over(after(GAME, there_and_back, "B:WK32:BK1"))
    end = after(GAME, there_and_back * 2, "B:WK32:BK1")
    assert GAME.is_over(end)
    assert GAME.payoffs(end) == (0, 0)


@pytest.mark.parametrize(("man_moves_at", "length"), [(None, 80), (10, 91)])
def test_forty_moves_each_without_a_capture_or_a_man_moving_are_a_draw(man_moves_at, length):
    state, seen, plies = GAME.read_position("B:WK30,K31,K32:BK1,K2,K3,12"), set(), 0
    while not GAME.is_over(state):
        wanted = "12-16" if plies == man_moves_at else None
        for move in GAME.moves(state):
            child, text = GAME.play(state, move), GAME.move_text(move)
            cells, origin = GAME.position_text(child), text.split("-")[0]
            by_king = f"K{origin}" in GAME.position_text(state).replace(":B", ",")[3:].split(",")
            at_home = all(int(n) <= 11 or int(n) >= 25 for n in text.split("-"))
            if text == wanted or (not wanted and by_king and at_home and cells not in seen):
                break
        state, plies = child, plies + 1
        seen.add(cells)
    assert (plies, GAME.payoffs(state)) == (length, (0, 0))


def test_a_multi_jump_may_be_written_by_its_ends():
    state = GAME.read_position("B:W19,27:B15")
    assert GAME.move_text(GAME.read_move(state, "15x31")) == "15x24x31"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2x2", "ambiguous; write 2x9x18x11x2 or 2x11x18x9x2"),
        ("2x9", "not a legal move; capture is compulsory"),
        ("b8c7", "malformed"),
    ],
)
def test_a_wrong_move_is_refused_with_its_reason(text, reason):
    with pytest.raises(arena.UsageError, match=reason):
        GAME.read_move(GAME.read_position(DIAMOND), text)


def test_a_fen_is_read_as_pdn_files_write_it():
    state = GAME.read_position('[FEN "W:B1-3,K22:W18, 24,K10."]')
    assert GAME.position_text(state) == "W:WK10,18,24:B1,2,3,K22"
    assert GAME.board(state)[:3] == [".b.b.b..", "........", "...W...."]
    assert GAME.draw(state).splitlines()[2] == "  .   W   .   .       9  10  11  12"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("B:W21", "the mover, then each side's squares"),
        ("B:W33:B1", "'33' is no square"),
        ("B:W9-5:B1", "'9-5' is no square"),
        ("B:W5:B5", "square 5 is given twice"),
        ("B:W2:B5", "write K2"),
        ("B:W32:B1-13", "Black has 13 pieces"),
        ("B:W:B1", "no piece"),
    ],
)
def test_an_invalid_position_is_refused_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        GAME.read_position(text)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_fixed_depth_loses_a_man_and_quiescence_does_not(compiled):
    fen = "B:W6,16,21,24:B8,14"
    state = GAME.read_position(fen)
    greedy = chosen(GAME, AlphaBeta(depth=1, compiled=compiled), state)
    careful = chosen(GAME, AlphaBeta(depth=1, quiescence=True, compiled=compiled), state)
    assert texts(GAME, after(GAME, greedy, fen)) == ["16x7"]
    assert not GAME.is_forced(after(GAME, careful, fen))


@pytest.mark.parametrize("fen", ["B:WK32:BK1,K2", "B:WK5,K32:BK2,K3,K10"])
def test_the_evaluation_leads_to_a_win_with_a_king_more(fen):
    assert GAME.payoffs(played_out(GAME, PVS(), GAME.read_position(fen))) == (1, -1)

from random import Random

import pytest

import arena
from arena_games.poker.holdem import Holdem
from arena_games.poker.kuhn import Kuhn
from arena_games.poker.leduc import Leduc
from tests.self_play import after

KUHN_ACTIONS = {"check": 0, "fold": 0, "bet": 1, "call": 1}
LEDUC_ACTIONS = {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}


@pytest.mark.parametrize(
    ("game", "name", "actions", "information_sets"),
    [
        (Kuhn(), "kuhn_poker", KUHN_ACTIONS, 12),
        (Kuhn(players=3), "kuhn_poker(players=3)", KUHN_ACTIONS, 48),
        (Leduc(), "leduc_poker", LEDUC_ACTIONS, 936),
    ],
    ids=["kuhn", "kuhn-for-three", "leduc"],
)
def test_the_whole_tree_is_openspiels(game, name, actions, information_sets):
    pyspiel = pytest.importorskip("pyspiel")
    seen, payoffs = set(), []

    def walk(state, peer):
        assert game.is_over(state) == peer.is_terminal()
        if peer.is_terminal():
            assert game.payoffs(state) == peer.returns()
            payoffs.extend(peer.returns())
            return
        seat = game.to_move(state)
        assert seat == peer.current_player()
        if seat != arena.CHANCE:
            seen.add((game.view(state, seat), peer.information_state_string()))
        codes = {m: actions[m] if m in actions else game.deck.index(m) for m in game.moves(state)}
        assert sorted(codes.values()) == peer.legal_actions()
        for move, code in codes.items():
            walk(game.play(state, move), peer.child(code))

    walk(game.start(), pyspiel.load_game(name).new_initial_state())
    assert len(seen) == len(dict(seen)) == len(set(dict(seen).values())) == information_sets
    assert game.payoff_range == (min(payoffs), max(payoffs))


def pokerkit_table(pokerkit, players):
    by_hand = ("HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING")
    automations = tuple(each for each in pokerkit.Automation if each.name not in by_hand)
    # Stakes of 60 to the chip, so that any pot splits evenly among up to six.
    return pokerkit.FixedLimitTexasHoldem.create_state(
        automations, True, 0, (60, 120), 120, 240, 60_000, players
    )


@pytest.mark.parametrize("players", range(2, 7))
def test_holdem_turns_and_payoffs_on_random_hands_are_pokerkits(players):
    pokerkit = pytest.importorskip("pokerkit")
    game, rng = Holdem(players), Random(players)
    for _ in range(40):
        state, peer = game.start(), pokerkit_table(pokerkit, players)
        while not game.is_over(state):
            moves = game.moves(state)
            move = rng.choices(moves, [0.2 if each == "fold" else 1 for each in moves])[0]
            if (seat := game.to_move(state)) != arena.CHANCE:
                assert seat == peer.actor_index
            if move == "fold":
                peer.fold()
            elif move in ("check", "call"):
                peer.check_or_call()
            elif move in ("bet", "raise"):
                peer.complete_bet_or_raise_to()
            elif peer.can_deal_hole("??"):
                peer.deal_hole(move)
            else:
                if peer.can_burn_card("??"):
                    peer.burn_card("??")
                peer.deal_board(move)
            state = game.play(state, move)
        assert not peer.status
        assert [60 * payoff for payoff in game.payoffs(state)] == pytest.approx(peer.payoffs)


def test_a_board_that_plays_splits_the_pot_among_those_left():
    game = Holdem(players=3)
    state = after(game, "2c", "3c", "4c", "2d", "3d", "4d", "call", "fold", "check")
    state = after(game, "As", "Ks", "Qs", "check", "check", "Js", "check", "check", state=state)
    assert game.payoffs(after(game, "Ts", "check", "check", state=state)) == [-1, 0.5, 0.5]


def test_four_bets_cap_a_round_and_set_the_payoff_range():
    game, rng = Holdem(players=4), Random(0)
    state = game.start()
    while not game.is_over(state):
        moves = game.moves(state)
        dealing = game.to_move(state) == arena.CHANCE
        state = game.play(state, rng.choice(moves) if dealing else moves[-1])
    assert state.betting.history == "rrrccc/brrrccc/brrrccc/brrrccc"
    assert sorted(game.payoffs(state)) == [-48, -48, -48, 144]
    assert game.payoff_range == (-48, 144)


def test_a_seat_sees_its_own_cards_and_the_board_and_others_only_at_a_showdown():
    game = Leduc()
    assert [game.move_seen(game.start(), "Ks", seat) for seat in (0, 1)] == ["Ks", "?"]
    dealt = after(game, "Ks", "Jh")
    assert game.move_seen(dealt, "bet", 1) == "bet"
    assert game.move_seen(after(game, "check", "check", state=dealt), "Qs", 1) == "Qs"
    assert game.view(after(game, "bet", "fold", state=dealt), 1).hands == (("?",), ("Jh",))
    shown = after(game, "check", "check", "Qs", "check", "check", state=dealt)
    assert game.view(shown, 1).hands == (("Ks",), ("Jh",))

"""OpenSpiel's backgammon, read in this project's terms."""

import re

from arena_games.backgammon.position import Position


def checkers_of(peer):
    text = str(peer)
    bar = re.search(r"Bar:(.*)", text)[1]
    sides = []
    for seat, mark in enumerate("xo"):
        points = [peer.board(seat, index) for index in range(24)]
        places = [*(points if seat else points[::-1]), bar.count(mark)]
        sides.append(bytes([15 - sum(places), *places]))
    return tuple(sides)


def position_of(peer):
    """The position at the start of a turn."""
    dice = sorted(map(int, re.search(r"Dice: (\d)(\d)", str(peer)).groups()), reverse=True)
    return Position(checkers_of(peer), peer.current_player(), tuple(dice))


def peer_turns(peer, rng):
    """Play `peer` to its end at random, yielding a copy at the start of each turn."""
    while not peer.is_terminal():
        rolled = peer.is_chance_node()
        peer.apply_action(rng.choice(peer.legal_actions()))
        if rolled:
            yield peer.clone()


def peer_results(peer):
    """The positions that a turn can lead to. OpenSpiel plays a double as two actions."""
    results, halfway = set(), {}
    for action in peer.legal_actions():
        child = peer.child(action)
        if child.current_player() == peer.current_player():
            halfway[checkers_of(child)] = child
        else:
            results.add(checkers_of(child))
    return results.union(*map(peer_results, halfway.values()))

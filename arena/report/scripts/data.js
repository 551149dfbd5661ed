// Each page joins some of this folder's files into one module, so they share their globals.
// This one names what packing.py packed. An agent is its place in the standings, from 0.

const packed = JSON.parse(document.getElementById("data").textContent);
const { agents, shortNames, places, byPayoff, parts } = packed;

function unpackMatch([id, ending, plies, seats]) {
  const unpackSeat = ([agent, payoff, outcome, forfeit]) => ({ agent, payoff, outcome, forfeit });
  return { id, ending, plies, seats: seats.map(unpackSeat) };
}

function unpackMove([seat, text, seconds, nodes, depth, value, path, endsIn], index) {
  return { ply: index + 1, seat, text, seconds, nodes, depth, value, path, endsIn };
}

/** A frame is the moves of one node, and the drawing after them as the numbers of its parts. */
function unpackReplay({ match, opening, moves, frames, logs, names, sides, ending }) {
  const all = moves.map(unpackMove);
  let played = 0;
  let drawing = [];
  const unpackFrame = ([count, change]) => {
    drawing = changed(drawing, change);
    return { moves: all.slice(played, (played += count)), drawing };
  };
  return {
    ...unpackMatch(match),
    opening,
    names,
    sides,
    conclusion: ending,
    frames: frames.map(unpackFrame),
    logs: logs.map(([seat, message, traceback, output]) => ({ seat, message, traceback, output })),
  };
}

const matches = packed.matches.map(unpackMatch);
const replays = new Map(packed.replays.map((replay) => [replay.match[0], replay]));
const pairings = packed.pairings.map(([agent, opponent, wins, draws, losses, payoff]) => {
  const score = byPayoff ? payoff : (100 * (wins + draws / 2)) / (wins + draws + losses);
  return { agent, opponent, wins, draws, losses, score };
});

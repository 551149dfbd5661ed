const ENDINGS = {
  adjudicated: "adjudicated, as both agents' values agreed",
  capped: "stopped at the cap on its length",
  resigned: "resigned",
  error: "the game failed",
};

class Viewer {
  constructor() {
    const steps = {
      first: () => 0,
      back: () => this.step - 1,
      on: () => this.step + 1,
      last: () => Infinity,
    };
    for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => this.show(step());
    byId("step").oninput = ({ target }) => this.show(target.valueAsNumber);
    document.addEventListener("keydown", (event) => {
      const { key, target } = event;
      const ends = target.closest("#replay") ? { Home: steps.first, End: steps.last } : {};
      const step = { ArrowLeft: steps.back, ArrowRight: steps.on, ...ends }[key];
      const isTaken = target.matches("select, canvas, .scroller:not(#sheet)");
      if (!step || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.show(step());
    });
  }

  open(id, step) {
    const replay = (this.replay = unpackReplay(replays.get(id)));
    byId("replay-title").textContent = [id && `match ${id}`, ENDINGS[replay.ending]].filter(Boolean).join(", ");
    byId("seats").replaceChildren(...replay.seats.map(describeSeat));
    byId("logs").replaceChildren(...replay.logs.flatMap((log) => this.describeLog(log)));
    byId("step").max = replay.frames.length - 1;
    this.rows = replay.frames.map(({ moves }, at) => moves.map((move) => this.row(move, at)));
    byId("sheet").querySelector("tbody").replaceChildren(...this.rows.flat());
    this.show(step);
  }

  show(step) {
    const { frames } = this.replay;
    this.step = byId("step").value = clamp(step, 0, frames.length - 1);
    const { moves, drawing } = frames[this.step];
    byId("board").replaceChildren(drawBoard(drawing, frames[this.step - 1]?.drawing ?? []));
    const thoughts = moves.flatMap((move) => this.describeMove(move));
    byId("thought").replaceChildren(...(moves.length ? thoughts : [html("p", {}, "The start.")]));
    const [sheet, rows] = [byId("sheet"), this.rows[this.step]];
    markCurrent(sheet, rows);
    sheet.scrollTop = (rows[0]?.offsetTop ?? 0) - sheet.clientHeight / 2;
  }

  nameOf(seat) {
    return agents[this.replay.seats[seat].agent];
  }

  row({ ply, seat, text, value, depth, nodes }, step) {
    const cell = (kind, content) => html("td", { class: kind }, content);
    const figures = [estimate(value), figure(depth), figure(nodes)].map((each) => cell("number", each));
    const mover = cell("number", `${seat ?? "chance"}`);
    const row = html("tr", {}, cell("rank", `${ply}`), mover, cell("name", text), ...figures);
    row.onclick = () => this.show(step);
    return row;
  }

  describeMove({ ply, seat, text, seconds, nodes, depth, value, path, endsIn }) {
    const figures = {
      Value: estimate(value),
      "Ends in": figure(endsIn),
      Depth: figure(depth),
      Nodes: figure(nodes),
      Time: seconds != null && `${figure(seconds * 1000)} ms`,
      Path: path,
    };
    const entries = Object.entries(figures)
      .filter(([, shown]) => shown)
      .map(([name, shown]) => html("div", { class: name.toLowerCase() }, html("dt", {}, name), html("dd", {}, shown)));
    const headline = html("p", {}, `${ply}. ${this.mover(ply, seat, seconds)} `, html("b", {}, text));
    return [headline, html("dl", {}, ...entries)];
  }

  mover(ply, seat, seconds) {
    if (seat === null) return "Chance gives";
    if (ply <= this.replay.opening) return `The opening, for ${this.nameOf(seat)}:`;
    return `${seconds == null ? "A random stand-in for " : ""}${this.nameOf(seat)} plays`;
  }

  describeLog({ seat, message, traceback, output }) {
    const who = seat === null ? "The game failed" : `${this.nameOf(seat)} forfeited`;
    const folded = Object.entries({ Traceback: traceback, "What it printed": output })
      .filter(([, text]) => text)
      .map(([title, text]) => html("details", {}, html("summary", {}, title), html("pre", {}, text)));
    return [html("p", {}, html("b", { class: "warning" }, `${who}: `), message), ...folded];
  }
}

function describeSeat({ agent, payoff, outcome, forfeit }, seat, seats) {
  const result = [forfeit ? `forfeit (${forfeit})` : seats.length > 1 && outcome, outcome && `payoff ${figure(payoff)}`];
  const name = html("b", {}, agents[agent]);
  return html("li", {}, html("small", {}, `seat ${seat} `), name, ` ${result.filter(Boolean).join(", ")}`);
}

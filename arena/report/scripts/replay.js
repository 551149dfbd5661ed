const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"];

/** Steps through one match. `onStep` hears of each step that the reader takes. */
class Viewer {
  constructor(onStep = () => {}) {
    this.onStep = onStep;
    const steps = {
      first: () => 0,
      back: () => this.step - 1,
      on: () => this.step + 1,
      last: () => Infinity,
    };
    for (const [id, step] of Object.entries(steps)) byId(id).onclick = () => this.go(step());
    byId("step").oninput = ({ target }) => this.go(target.valueAsNumber);
    // In a frame that is folded away, the sheet gets its size only later.
    new ResizeObserver(() => this.scrollSheet()).observe(byId("sheet"));
    document.addEventListener("keydown", (event) => {
      const { key, target } = event;
      // A presenter's clicker sends Page Down or Space. Away from the replay they scroll.
      const space = target.matches("button, summary") ? null : event.shiftKey ? steps.back : steps.on;
      const own = { Home: steps.first, End: steps.last, PageUp: steps.back, PageDown: steps.on, " ": space };
      const { top, bottom } = byId("replay").getBoundingClientRect();
      const isWatched = target.closest("#replay") && top < innerHeight && bottom > 0;
      const step = { ArrowLeft: steps.back, ArrowRight: steps.on, ...(isWatched && own) }[key];
      const isTaken = target.matches("select, canvas, pre, input:not(#step), .scroller:not(#sheet)");
      if (!step || isTaken || byId("replay").hidden || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.go(step());
    });
  }

  open(id, step) {
    const replay = (this.replay = unpackReplay(replays.get(id)));
    byId("replay-title").textContent = id ? `match ${id}` : "";
    byId("seats").replaceChildren(...replay.seats.map((_, seat) => this.describeSeat(seat)));
    byId("conclusion").textContent = withNames(replay.conclusion, replay.names);
    byId("logs").replaceChildren(...replay.logs.flatMap((log) => this.describeLog(log)));
    byId("step").max = replay.frames.length - 1;
    this.rows = replay.frames.map(({ moves }, at) => moves.map((move) => this.row(move, at)));
    byId("sheet").querySelector("tbody").replaceChildren(...this.rows.flat());
    this.show(step);
  }

  go(step) {
    this.show(step);
    this.onStep(this.step);
  }

  show(step) {
    const { frames, names } = this.replay;
    this.step = byId("step").value = clamp(step, 0, frames.length - 1);
    const { moves, drawing } = frames[this.step];
    byId("board").replaceChildren(drawBoard(drawing, frames[this.step - 1]?.drawing ?? [], (text) => withNames(text, names)));
    const thoughts = moves.flatMap((move) => this.describeMove(move));
    byId("thought").replaceChildren(...(moves.length ? thoughts : [html("p", {}, "The start.")]));
    markCurrent(byId("sheet"), this.rows[this.step]);
    this.scrollSheet();
  }

  scrollSheet() {
    const sheet = byId("sheet");
    sheet.scrollTop = (sheet.querySelector("[aria-current]")?.offsetTop ?? 0) - sheet.clientHeight / 2;
  }

  nameOf(seat) {
    return agents[this.replay.seats[seat].agent];
  }

  /** A dot in the colour of a seat's pieces, if the game names one. */
  swatch(seat) {
    return swatch(this.replay.sides[seat]?.[1]);
  }

  describeSeat(seat) {
    const { seats, sides } = this.replay;
    const { payoff, outcome, forfeit } = seats[seat];
    const result = [forfeit ? `forfeit (${forfeit})` : seats.length > 1 && outcome, outcome && `payoff ${figure(payoff)}`];
    const side = sides[seat]?.[0] ?? (ORDINALS[seat] ? `${ORDINALS[seat]} player` : `player ${seat + 1}`);
    const role = seats.length > 1 && html("small", {}, `${side} `);
    return html("li", {}, this.swatch(seat), role, html("b", {}, ...breakable(this.nameOf(seat))), ` ${result.filter(Boolean).join(", ")}`);
  }

  row({ ply, seat, text, value, depth, nodes }, step) {
    const cell = (kind, content) => html("td", { class: kind }, content);
    const figures = [estimate(value), figure(depth), figure(nodes)].map((each) => cell("number", each));
    const mover = html("td", { class: "mover" }, this.swatch(seat), this.replay.names[seat] ?? "chance");
    const row = html("tr", {}, cell("rank", `${ply}`), mover, cell("name", text), ...figures);
    row.onclick = () => this.go(step);
    return row;
  }

  describeMove({ ply, seat, text, ...search }) {
    const headline = html("p", {}, `${ply}. `, this.swatch(seat), `${this.mover(ply, seat, search.seconds)} `, html("b", {}, text));
    return [headline, describeSearch(search)];
  }

  mover(ply, seat, seconds) {
    const name = this.replay.names[seat];
    if (seat === null) return "Chance gives";
    if (ply <= this.replay.opening) return `The opening, for ${name}:`;
    return `${seconds == null ? "A random stand-in for " : ""}${name} plays`;
  }

  describeLog({ seat, message, traceback, output }) {
    const who = seat === null ? "The game failed" : `${this.nameOf(seat)} forfeited`;
    const folded = Object.entries({ Traceback: traceback, "What it printed": output })
      .filter(([, text]) => text)
      .map(([title, text]) => html("details", {}, html("summary", {}, title), html("pre", {}, text)));
    return [html("p", {}, html("b", { class: "warning" }, `${who}: `), message), ...folded];
  }
}

function swatch(colour) {
  if (!colour) return null;
  const dot = html("i", { class: "swatch" });
  dot.style.background = colour;
  return dot;
}

function describeSearch({ seconds, nodes, depth, value, path, endsIn }) {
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
  return html("dl", {}, ...entries);
}

// A small field is one table. A large one is a picture with a pixel for each pairing, and the
// table is a window on it, around the chosen cell.
const LARGEST_WHOLE = 12;
const LARGEST_ROOMY = 6;
const WINDOW = 7;

// It darkens steadily, so it reads the same without colour.
const SCALE = [
  [252, 236, 205],
  [137, 196, 186],
  [29, 79, 145],
];
const WHITE_INK_FROM = 0.76;

function shade(share) {
  const place = share * (SCALE.length - 1);
  const stop = Math.min(Math.floor(place), SCALE.length - 2);
  const [from, to] = SCALE.slice(stop);
  return `rgb(${from.map((level, band) => Math.round(level + (to[band] - level) * (place - stop)))})`;
}

/** `onChoice` hears of each cell that the reader picks, and whether it was in the table. */
class Crosstable {
  constructor(onChoice) {
    this.onChoice = onChoice;
    this.cells = agents.map(() => []);
    for (const pairing of pairings) this.cells[pairing.agent][pairing.opponent] = pairing;
    this.markReplays();
    const scores = byPayoff ? Float64Array.from(pairings, ({ score }) => score).sort() : [0, 100];
    [this.low, this.high] = [scores[0], scores.at(-1)];
    this.size = agents.length > LARGEST_WHOLE ? WINDOW : agents.length;
    byId("heat").style.setProperty("--size", this.size);
    byId("heat").classList.toggle("dense", this.size > LARGEST_ROOMY);
    byId("scale").style.background = `linear-gradient(to right, ${[0, 0.5, 1].map(shade)})`;
    byId("scale-low").textContent = brief(this.low);
    byId("scale-high").textContent = brief(this.high);
    if (this.size < agents.length) this.drawOverview();
    this.corner = [0, 0];
    this.choose(null, null);
  }

  markReplays() {
    if (replays.size >= matches.length) return;
    for (const { seats } of matches.filter(({ id }) => replays.has(id))) {
      const met = seats.flatMap((own) => seats.map((other) => this.cells[own.agent][other.agent]));
      for (const cell of met.filter(Boolean)) cell.hasReplay = true;
    }
  }

  share({ score }) {
    return this.high > this.low ? (score - this.low) / (this.high - this.low) : 0.5;
  }

  describe(agent, opponent, names = shortNames) {
    const cell = this.cells[agent][opponent];
    const record = cell ? `won ${cell.wins}, drew ${cell.draws}, lost ${cell.losses}` : "no match";
    return `${names[agent]} against ${names[opponent]}: ${record}`;
  }

  drawOverview() {
    const canvas = byId("overview").querySelector("canvas");
    const count = (canvas.width = canvas.height = agents.length);
    const pen = canvas.getContext("2d");
    for (const pairing of pairings) {
      pen.fillStyle = shade(this.share(pairing));
      pen.fillRect(pairing.opponent, pairing.agent, 1, 1);
    }
    const within = (place) => clamp(Math.floor(place), 0, count - 1);
    const under = ({ clientX, clientY }) => {
      const { top, left, width } = canvas.getBoundingClientRect();
      return [clientY - top, clientX - left].map((offset) => within((offset / width) * count));
    };
    canvas.onclick = (event) => this.onChoice(...under(event), false);
    canvas.onpointermove = (event) => (byId("pointed").textContent = this.describe(...under(event)));
    canvas.onkeydown = (event) => {
      const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
      if (!move) return;
      event.preventDefault();
      this.onChoice(...this.chosen.map((place, axis) => within((place ?? 0) + move[axis])), false);
    };
    byId("overview").hidden = byId("pointed").hidden = false;
  }

  /** The window moves only when the chosen cell lies outside it. */
  choose(agent, opponent) {
    this.chosen = [agent, opponent];
    this.corner = this.corner.map((start, axis) => {
      const place = this.chosen[axis] ?? agent ?? start;
      if (place >= start && place < start + this.size) return start;
      return clamp(place - Math.floor(this.size / 2), 0, agents.length - this.size);
    });
    const percent = (cells) => `${(100 * cells) / agents.length}%`;
    const [top, left, side] = [...this.corner, this.size].map(percent);
    Object.assign(byId("window-frame").style, { top, left, width: side, height: side });
    const hint = "Pick a point above to see it enlarged below.";
    byId("pointed").textContent = this.chosen.includes(null) ? hint : this.describe(agent, opponent);
    this.drawTable();
  }

  drawTable() {
    const [rows, columns] = this.corner.map((start) => Array.from({ length: this.size }, (_, at) => start + at));
    // A number names a column only where it is one agent's, and that agent's row is in view too.
    const needsNames = this.size < agents.length || new Set(places).size < agents.length;
    const heading = (scope, agent, isNamed) => {
      const words = [html("span", {}, `${places[agent] ?? "–"}`), isNamed && html("span", {}, ...breakable(shortNames[agent]))];
      return html("th", { scope, title: agents[agent] }, html("div", { class: isNamed ? "named" : "" }, ...words));
    };
    const head = html("tr", {}, html("td"), ...columns.map((agent) => heading("col", agent, needsNames)));
    const body = rows.map((agent) => {
      const name = heading("row", agent, true);
      return html("tr", {}, name, ...columns.map((opponent) => html("td", {}, this.button(agent, opponent))));
    });
    const hadFocus = byId("heat").contains(document.activeElement);
    byId("heat").replaceChildren(html("thead", {}, head), html("tbody", {}, ...body));
    if (hadFocus) byId("heat").querySelector("[aria-pressed=true]")?.focus();
  }

  button(agent, opponent) {
    const cell = this.cells[agent][opponent];
    if (!cell) return null;
    const title = this.describe(agent, opponent, agents);
    const isChosen = agent === this.chosen[0] && opponent === this.chosen[1];
    const record = html("small", {}, `${cell.wins}–${cell.draws}–${cell.losses}`);
    const score = brief(byPayoff ? cell.score : Math.round(cell.score));
    const button = html("button", { type: "button", title, "aria-pressed": isChosen }, score, record);
    button.classList.toggle("replayed", Boolean(cell.hasReplay));
    button.style.background = shade(this.share(cell));
    button.style.color = this.share(cell) < WHITE_INK_FROM ? "#10151c" : "#ffffff";
    button.onclick = () => this.onChoice(agent, opponent, true);
    return button;
  }
}

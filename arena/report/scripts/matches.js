/** The list of matches. `onChoice` hears of each filter and page that the reader asks for. */
class MatchList {
  constructor(pageSize, onChoice) {
    this.pageSize = pageSize;
    listAgents(byId("agent"));
    listAgents(byId("opponent"));
    const ask = (page) => {
      const [agent, opponent] = this.pairing();
      onChoice({ agent, opponent, kind: byId("kind").value, page });
    };
    for (const id of ["agent", "opponent", "kind"]) byId(id).onchange = () => ask(1);
    byId("earlier").onclick = () => ask(this.page - 1);
    byId("later").onclick = () => ask(this.page + 1);
  }

  pairing() {
    return [chosenAgent(byId("agent")), chosenAgent(byId("opponent"))];
  }

  /** `opened` is the match that the viewer shows. */
  show({ agent, opponent, kind, page }, opened) {
    byId("agent").value = agent ?? "";
    byId("opponent").value = opponent ?? "";
    byId("kind").value = kind;
    if (byId("kind").selectedIndex < 0) byId("kind").value = "";
    const filter = [agent, opponent, byId("kind").value].join();
    if (filter !== this.filteredBy) this.filter();
    this.filteredBy = filter;
    this.showPage(Number.isInteger(page) ? page : 1, opened);
  }

  /** Matches with a replay come first, since those are the ones that can be opened. */
  filter() {
    const [agent, opponent] = this.pairing();
    const kind = byId("kind").value;
    const fits = ({ id, seats }) =>
      seats.some(
        (own) =>
          (agent === null || own.agent === agent) &&
          (opponent === null || seats.some((other) => other !== own && other.agent === opponent)) &&
          ({ "": true, replay: replays.has(id), forfeit: own.forfeit }[kind] || own.outcome === kind),
      );
    this.found = matches.filter(fits).sort((a, b) => replays.has(b.id) - replays.has(a.id) || a.id - b.id);
  }

  showPage(wanted, opened) {
    const total = this.found.length;
    this.page = clamp(wanted, 1, Math.ceil(total / this.pageSize));
    const first = (this.page - 1) * this.pageSize;
    const shown = this.found.slice(first, first + this.pageSize);
    const rows = shown.map(matchRow);
    byId("listed").tBodies[0].replaceChildren(...rows);
    markCurrent(byId("listed"), rows.filter((_, at) => shown[at].id === opened));
    const range = `${figure(first + 1)}–${figure(first + shown.length)} of ${figure(total)}`;
    byId("count").textContent = total ? range : "No such match";
    byId("earlier").disabled = first === 0;
    byId("later").disabled = first + shown.length === total;
  }
}

/** The winner is in bold. */
function namesIn({ seats }) {
  return seats.flatMap(({ agent, outcome, forfeit }, seat) => [
    seat > 0 && html("span", { class: "versus" }, " v "),
    html(outcome === "win" ? "b" : "span", {}, ...breakable(agents[agent])),
    forfeit && html("small", { class: "warning" }, ` (${forfeit})`),
  ]);
}

function payoffsIn({ ending, seats }) {
  return ending === "error" ? "error" : seats.map(({ payoff }) => figure(payoff)).join(" : ");
}

function matchRow(match) {
  const { id, plies } = match;
  return html(
    "tr",
    {},
    html("td", {}, replays.has(id) ? html("a", { href: `#match-${id}` }, `▸ ${id}`) : `${id}`),
    html("td", { class: "name" }, ...namesIn(match)),
    html("td", { class: "number" }, payoffsIn(match)),
    html("td", { class: "number" }, figure(plies)),
  );
}

/** The list of matches. `onChoice` hears of each change of agent or opponent in its menus. */
class MatchList {
  constructor(pageSize, onChoice) {
    this.pageSize = pageSize;
    listAgents(byId("agent"));
    listAgents(byId("opponent"));
    for (const id of ["agent", "opponent"]) byId(id).onchange = () => onChoice(...this.pairing());
    byId("kind").onchange = () => this.filter();
    byId("earlier").onclick = () => this.showFrom(this.first - pageSize);
    byId("later").onclick = () => this.showFrom(this.first + pageSize);
    this.filter();
  }

  pairing() {
    return [chosenAgent(byId("agent")), chosenAgent(byId("opponent"))];
  }

  choose(agent, opponent) {
    byId("agent").value = agent ?? "";
    byId("opponent").value = opponent ?? "";
    this.filter();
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
    this.showFrom(0);
  }

  showFrom(first) {
    const total = this.found.length;
    const page = this.found.slice(first, first + this.pageSize);
    this.first = first;
    byId("listed").tBodies[0].replaceChildren(...page.map(matchRow));
    const range = `${figure(first + 1)}–${figure(first + page.length)} of ${figure(total)}`;
    byId("count").textContent = total ? range : "No such match";
    byId("earlier").disabled = first === 0;
    byId("later").disabled = first + page.length === total;
  }
}

/** The winner is in bold. */
function matchRow({ id, ending, plies, seats }) {
  const names = seats.flatMap(({ agent, outcome, forfeit }, seat) => [
    seat > 0 && html("span", { class: "versus" }, " v "),
    html(outcome === "win" ? "b" : "span", {}, agents[agent]),
    forfeit && html("small", { class: "warning" }, ` (${forfeit})`),
  ]);
  const payoffs = ending === "error" ? "error" : seats.map(({ payoff }) => figure(payoff)).join(" : ");
  return html(
    "tr",
    {},
    html("td", {}, replays.has(id) ? html("a", { href: `#match-${id}` }, `▸ ${id}`) : `${id}`),
    html("td", { class: "name" }, ...names),
    html("td", { class: "number" }, payoffs),
    html("td", { class: "number" }, figure(plies)),
  );
}

// Joins the sections that this page has. `#match-17` and `#agent-3` are addresses within it.

const pageSize = agents.length > LARGEST_WHOLE ? 16 : 7;
const viewer = byId("replay") && new Viewer();
const crosstable = byId("crosstable") && new Crosstable(chooseCell);
const list = byId("matches") && new MatchList(pageSize, choosePairing);

function choosePairing(agent, opponent) {
  list.choose(agent, opponent);
  crosstable?.choose(agent, opponent);
}

function chooseCell(agent, opponent, isFinal) {
  byId("kind").value = "";
  choosePairing(agent, opponent);
  if (isFinal) byId("listed").scrollIntoView({ block: "nearest" });
}

function follow(address) {
  const [, kind, digits] = address.match(/^#(match|agent)-(\d+)$/) ?? [];
  const number = Number(digits);
  if (kind === "match" && replays.has(number)) {
    viewer.open(number, 0);
    byId("replay").scrollIntoView({ block: "nearest" });
    byId("replay").focus({ preventScroll: true });
  } else if (kind === "agent" && list && number >= 1 && number <= agents.length) {
    chooseCell(number - 1, null, false);
    if (byId("search")) highlight(number - 1);
    byId("matches").scrollIntoView({ block: "nearest" });
  }
}

setUpSorting();
if (byId("search")) setUpCharts();
if (viewer) {
  const played = packed.replays.map(({ match }) => unpackMatch(match)).find(({ ending }) => ending === "played");
  viewer.open(played?.id ?? replays.keys().next().value, Infinity);
}
follow(location.hash);
window.addEventListener("hashchange", () => follow(location.hash));
// A link to the address that is already open fires no change.
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) follow(location.hash);
});

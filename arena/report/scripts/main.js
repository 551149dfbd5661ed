// Joins the sections that this page has. They all show `choices`, which the address holds.
// There an agent is its place in the standings, from 1.

const NO_FILTER = { agent: null, against: null, show: null, page: null };

const pageSize = agents.length > LARGEST_WHOLE ? 16 : 7;
const viewer = byId("replay") && new Viewer((step) => note({ match: viewer.replay.id, step }));
const crosstable = byId("crosstable") && new Crosstable(chooseCell);
const list = byId("matches") && new MatchList(pageSize, (filter) => choose(inAddress(filter)));
const played = packed.replays.find(({ match }) => unpackMatch(match).ending === "played");
const firstShown = (played ?? packed.replays[0])?.match[0];
let choices = {};

const placeOf = (agent) => (agent === null ? null : agent + 1);
const agentAt = (place) => (Number.isInteger(place) && place >= 1 && place <= agents.length ? place - 1 : null);

function inAddress({ agent, opponent, kind, page }) {
  return { agent: placeOf(agent), against: placeOf(opponent), show: kind, page: page > 1 ? page : null };
}

/** Record what the page already shows. */
function note(changes) {
  choices = { ...choices, section: null, ...changes };
  replaceAddress(choices);
}

function choose(changes) {
  note(changes);
  showChoices();
}

/** Go to another part of the page. Back returns to this one. */
function visit(changes) {
  const before = addressText(choices);
  if (!replays.has(choices.match)) choices.match = null; // The reader has been told.
  choices = { ...choices, section: null, ...changes };
  if (addressText(choices) !== before) pushAddress(choices);
  showChoices();
  reveal(changes);
}

function chooseCell(agent, opponent, isFinal) {
  choose(inAddress({ agent, opponent }));
  if (isFinal) byId("listed").scrollIntoView({ block: "nearest" });
}

function showChoices() {
  const [agent, opponent] = [choices.agent, choices.against].map(agentAt);
  const match = choices.match ?? firstShown;
  list?.show({ agent, opponent, kind: choices.show, page: choices.page }, choices.match);
  crosstable?.choose(agent, opponent);
  if (byId("search")) highlight(agentAt(choices.highlight ?? choices.agent));
  showSorting(`${choices.sort ?? ""}`);
  if (viewer) byId("replay").hidden = !replays.has(match);
  if (replays.has(match)) {
    const step = Number.isInteger(choices.step) ? choices.step : choices.match == null ? Infinity : 0;
    if (viewer.replay?.id === match) viewer.show(step);
    else viewer.open(match, step);
  }
  showMissing();
}

/** Say so if the address asks for what the page does not have. */
function showMissing() {
  const { match } = choices;
  const stranger = [choices.agent, choices.against].find((place) => place != null && agentAt(place) === null);
  const isMissing = match != null && !replays.has(match);
  const listed = isMissing && matches.find(({ id }) => id === match);
  const players = listed ? [": ", ...namesIn(listed), ` (${payoffsIn(listed)})`] : [];
  const command = ["With the database, ", html("code", {}, `arena show ${match}`), " replays it."];
  const words = [
    ...(stranger === undefined ? [] : [`There is no agent ${stranger} on this page. `]),
    ...(isMissing ? [`This page has no replay of match ${match}`, ...players, ". "] : []),
    ...(listed && !packed.anonymous ? command : []),
  ];
  byId("missing").replaceChildren(...words.filter(Boolean));
  byId("missing").hidden = words.length === 0;
}

/** Scroll to what was asked for, and take the keyboard there. */
function reveal({ section, match, agent, against, show, page }) {
  const hasFilter = [agent, against, show, page].some((each) => each != null);
  const asked = match != null ? "replay" : hasFilter ? "matches" : null;
  const target = byId(section ?? (asked && !byId("missing").hidden ? "missing" : asked));
  if (!target) return;
  target.scrollIntoView({ block: target.id === "missing" ? "center" : section || target.offsetHeight > innerHeight ? "start" : "nearest" });
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

setUpSorting((sort) => note({ sort }));
setUpSidewaysHints();
if (byId("search")) setUpCharts((agent) => choose({ highlight: placeOf(agent) ?? (choices.agent && 0) }));

// On a return the browser itself restores the scroll.
followAddress((address, isReturn) => {
  const left = `#match-${choices.match}`;
  choices = address;
  showChoices();
  if (!isReturn) reveal(address);
  else [...document.querySelectorAll("#listed a")].find(({ hash }) => hash === left)?.focus({ preventScroll: true });
});

// A link within the page changes only the choices that it names.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const asked = readAddress(link.hash);
  visit({ ...(asked.agent && { ...NO_FILTER, highlight: null }), ...(asked.match && { step: null }), ...asked });
});

// The page of a game. It shows each state that the server gives, and sends the person's actions.

const STATE = `${location.pathname}/state`;
const DELAYS = { starting: 250, waiting: 250, yours: 10_000 };
const ARROWS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const VERDICTS = { win: "You win.", draw: "A draw.", loss: "You lose." };

let state = { phase: "starting", turn: -1 };
let parts = [];
let clicks = new Clicks({});
let timer;

const isFlipped = () => location.hash === "#flipped";

async function exchange(action) {
  clearTimeout(timer);
  const body = JSON.stringify({ ...action, turn: state.turn });
  try {
    const reply = await fetch(STATE, action && { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const gone = { ...state, turn: Infinity, phase: "ended", message: "The server no longer has this game." };
    const fresh = reply.status === 404 ? gone : await reply.json();
    if (fresh.turn > state.turn) show(fresh);
    byId("offline").hidden = true;
  } catch {
    byId("offline").hidden = false;
  }
  // Asking is also how the server knows that the game has not been abandoned.
  clearTimeout(timer);
  if (state.phase in DELAYS) timer = setTimeout(exchange, byId("offline").hidden ? DELAYS[state.phase] : 2000);
}

function play(move) {
  if (state.phase === "yours") exchange({ action: "move", move });
}

function nameOf(seat) {
  return seat === null ? "chance" : seat === state.seat ? "you" : state.names[seat];
}

const IRREGULAR = { has: "have", is: "are", was: "were", does: "do", goes: "go" };

/** A game's text about the person's seat, in the second person: `seat 0 has` is `you have`. */
function toYou(text) {
  const forYou = (verb) => IRREGULAR[verb] ?? verb.replace(/(?<=ss|sh|ch|x)es$|(?<!s)s$/, "");
  const mention = new RegExp(`(\\bof )?\\bseat ${state.seat}\\b('s)?( [a-z]+)?`, "gi");
  return text.replace(mention, (_, of = "", owns, next = "") => {
    if (owns) return `${of}your${next}`;
    return of ? `of yours${next}` : `you${next && ` ${forYou(next.trim())}`}`;
  });
}

const colourOf = (seat) => state.board?.sides[seat]?.[1];

function show(fresh) {
  if (fresh.log?.at(-1)?.ply !== state.log?.at(-1)?.ply) byId("typed").value = "";
  state = fresh;
  const isYours = state.phase === "yours";
  const isOver = !(state.phase in DELAYS);
  clicks = new Clicks(isYours ? state : {}, play, showChoices);
  byId("game").dataset.phase = state.phase;
  byId("status").textContent = describeStatus();
  byId("message").textContent = state.message ?? "";
  byId("hint").disabled = byId("resign").disabled = !isYours;
  byId("undo").disabled = !(isYours && state.canUndo);
  byId("undo").title = state.hasSecrets ? "There is no undo in a game with secrets." : "";
  byId("actions").hidden = isOver;
  byId("afterwards").hidden = !isOver;
  byId("turn").hidden = isOver || !state.board;
  byId("stored").hidden = !state.match;
  byId("stored").href = `/matches/${state.match}`;
  byId("seats").replaceChildren(...(state.names ?? []).map((_, seat) => describeSeat(seat)));
  if (isYours) showSliders();
  showChoices();
  showLog(state.log ?? []);
}

function describeStatus() {
  const waiting = state.board ? "Thinking…" : "Setting up the game…";
  if (state.phase !== "over") return { yours: "Your move.", ended: "The game has ended." }[state.phase] ?? waiting;
  const [outcome, payoff] = state.results[state.seat];
  const causes = { resigned: "Resigned.", capped: "Stopped at the cap on its length.", error: "It counts for nobody." };
  const cause = causes[state.ending] ?? withNames(toYou(state.board?.ending ?? "").replace(/^you/, "You"), state.names);
  const verdict = state.names.length > 1 ? VERDICTS[outcome] : outcome && `You scored ${figure(payoff)}.`;
  return [verdict, cause].filter(Boolean).join(" ");
}

function describeSeat(seat) {
  const [outcome, payoff, forfeit] = state.results?.[seat] ?? [];
  const side = state.board?.sides[seat]?.[0];
  const result = outcome && ` ${forfeit ? `forfeit (${forfeit}), ` : ""}payoff ${figure(payoff)}`;
  return html("li", {}, swatch(colourOf(seat)), side && html("small", {}, `${side} `), html("b", {}, nameOf(seat)), result);
}

const opposite = ([x, y, width, height], [right, bottom]) => [right - x - width, bottom - y - height, width, height];

/** A part as the other side sees it. Text stays upright, and a canvas stays as it is. */
function flipped(part, placed) {
  const [kind, ...rest] = part;
  if (typeof kind !== "string") return part;
  return [{ up: "down", down: "up" }[kind] ?? kind, ...placed(rest), ...rest.slice(4)];
}

function showBoard() {
  if (!state.board) return;
  let [before, drawing] = [[], []];
  for (const change of state.board.changes) [before, drawing] = [drawing, changed(drawing, change)];
  const canvas = state.board.parts[drawing[0]];
  byId("flip").hidden = !colourOf(state.seat);
  const placed = isFlipped() && colourOf(state.seat) ? (box) => opposite(box, canvas) : undefined;
  parts = placed ? state.board.parts.map((part) => flipped(part, placed)) : state.board.parts;
  const board = drawBoard(drawing, before, (text) => withNames(toYou(text), state.names));
  if (board instanceof SVGElement) board.append(clicks.draw(state.hint, placed));
  byId("board").replaceChildren(board);
}

/** The board, and the moves that fit what has been clicked and typed. */
function showChoices() {
  showBoard();
  if (state.phase !== "yours") return;
  const typed = byId("typed").value.trim().toLowerCase();
  const allowed = clicks.moves ?? state.moves ?? [];
  const fitting = allowed.filter((move) => move.toLowerCase().includes(typed));
  const moves = fitting.length ? fitting : allowed;
  const buttons = moves.map((move) => {
    const button = html("button", { type: "button", class: move === state.hint ? "hinted" : "" }, move);
    button.onclick = () => play(move);
    return button;
  });
  const more = state.unlisted > 0 && !clicks.moves && html("small", {}, `and ${figure(state.unlisted)} more, which you can type`);
  const focused = byId("choices").contains(document.activeElement) && document.activeElement.textContent;
  byId("choices").replaceChildren(...buttons, more || "");
  if (focused) (buttons.find((button) => button.textContent === focused) ?? buttons[0])?.focus({ preventScroll: true });
}

/** A continuous game has a slider for each axis, which writes into the field. */
function showSliders() {
  const [lows, highs] = state.box ?? [[], []];
  const last = [...byId("sliders").querySelectorAll("input")].map(({ value }) => value);
  const sliders = lows.map((min, axis) => html("input", { type: "range", min, max: highs[axis], step: "any" }));
  const rounded = ({ valueAsNumber, min, max }) => clamp(Number(valueAsNumber.toPrecision(4)), Number(min), Number(max));
  const write = () => (byId("typed").value = sliders.map(rounded).join(","));
  sliders.forEach((slider, axis) => Object.assign(slider, { oninput: write, value: last[axis] ?? (lows[axis] + highs[axis]) / 2 }));
  byId("sliders").replaceChildren(...sliders.map((slider, axis) => html("label", {}, `${lows[axis]}`, slider, `${highs[axis]}`)));
  state.hint?.split(",").forEach((value, axis) => sliders[axis] && (sliders[axis].value = value));
  if (sliders.length) write();
}

function showLog(log) {
  const rows = log.map((entry) => {
    const mover = html("td", { class: "mover" }, swatch(colourOf(entry.seat)), nameOf(entry.seat));
    const cell = (kind, content) => html("td", { class: kind }, content);
    const row = html("tr", {}, cell("rank", `${entry.ply}`), mover, cell("name", entry.move), cell("number", estimate(entry.value)));
    row.onclick = () => showThought(entry, row);
    return row;
  });
  const sheet = byId("sheet");
  sheet.hidden = log.length === 0;
  sheet.querySelector("tbody").replaceChildren(...rows);
  sheet.scrollTop = sheet.scrollHeight;
  const latest = log.findLastIndex(({ seat }) => seat !== null && seat !== state.seat);
  byId("thought").hidden = latest < 0;
  if (latest >= 0) showThought(log[latest], rows[latest]);
}

function showThought(entry, row) {
  const headline = html("p", {}, `${entry.ply}. ${nameOf(entry.seat)}: `, html("b", {}, entry.move));
  const secrecy = state.hasSecrets && html("p", { class: "note" }, "Its value, path and prints would tell what it holds. The replay has them.");
  const printed = entry.printed && html("pre", { "aria-label": "What it printed" }, entry.printed);
  byId("thought").hidden = false;
  byId("thought").replaceChildren(headline, describeSearch(entry), secrecy || "", printed || "");
  markCurrent(byId("sheet"), [row]);
}

byId("typed").oninput = showChoices;
byId("turn").onsubmit = (event) => {
  event.preventDefault();
  if (byId("typed").value.trim()) play(byId("typed").value);
  byId("typed").select(); // If it is refused, the next key replaces it.
};
for (const action of ["hint", "undo"]) byId(action).onclick = () => exchange({ action });
byId("flip").onclick = () => {
  history.replaceState(null, "", isFlipped() ? location.pathname : "#flipped");
  showBoard();
};
byId("resign").onclick = () => confirm("Resign? The match is stored as a loss.") && exchange({ action: "resign" });
byId("leave").onclick = () => confirm("Leave? The match is not stored.") && exchange({ action: "leave" });
document.addEventListener("keydown", (event) => {
  const isFree = !(event.altKey || event.ctrlKey || event.metaKey || event.target.closest("input, .scroller"));
  if (event.key === "Escape") clicks.click(null);
  if (!(isFree && state.moves?.includes(ARROWS[event.key]))) return;
  event.preventDefault();
  play(ARROWS[event.key]);
});
window.addEventListener("pageshow", () => exchange());

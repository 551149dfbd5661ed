// Steps through the search. `#step-5/zoom-200` is an address within the page.

const { nodes, steps, boards, parts } = JSON.parse(byId("data").textContent);
const last = steps.length - 1;
const ZOOM_STEP = 1.5;

for (const [id, node] of nodes.entries()) {
  const element = byId(`node-${id}`);
  Object.assign(node, { element, parent: nodes[node.parent], children: [], steps: [] });
  node.part = (selector) => element.querySelector(selector);
  node.edge = svg("path", { class: element.getAttribute("class").replace("node", "edge") });
  node.parent?.children.push(node);
  element.onclick = () => node.steps.length && go(steps.indexOf(node.steps[0]));
}
byId("edges").append(...nodes.map(({ edge }) => edge));
for (const step of steps) nodes[step.node].steps.push(step);
boards.reduce((drawing, [id, change]) => (nodes[id].drawing = changed(drawing, change)), []);

const isPruned = ({ element }) => element.matches(".pruned");
const pathTo = (node) => (node ? [...pathTo(node.parent), node] : []);
// Nothing is drawn below a pruned branch, and a cut tree is deepest on its best path. Where the
// outline would tell of either, the tree grows as the search goes.
const deepest = Math.max(...nodes.map(({ ply }) => ply));
const outlineTells = nodes.some((node) => node.ply < deepest && (isPruned(node) || node.part(".omitted")));
const canvas = new Canvas(nodes, zoomTo);
let now = 0;

function showNode(node, latest, isMet, path) {
  const { action, value, alpha, beta } = latest.get(node) ?? {};
  const isCurrent = node === path.at(-1) && now < last;
  for (const each of [node.element, node.edge]) {
    each.classList.toggle("waiting", !isMet);
    each.classList.toggle("unseen", !isMet && outlineTells && !latest.has(node.parent));
  }
  node.element.classList.toggle("done", action === "leave" || action === "result");
  node.element.classList.toggle("current", isCurrent);
  node.edge.classList.toggle("path", path.includes(node) && now < last);
  node.part(".value")?.replaceChildren(value ?? "");
  const before = node.steps[node.steps.indexOf(latest.get(node)) - 1];
  for (const [name, letter, shown] of [["alpha", "α", alpha], ["beta", "β", beta]]) {
    node.part(`.${name}`)?.replaceChildren(shown ? `${letter} ${shown}` : "");
    node.part(`.${name}`)?.classList.toggle("changed", isCurrent && before !== undefined && before[name] !== shown);
  }
}

function showPosition(path) {
  const { drawing, parent } = path.at(-1);
  const moves = path.slice(1).map((node) => node.part(".move").textContent);
  const missing = html("p", {}, "No board: the game has no such move.");
  byId("board").replaceChildren(drawing ? drawBoard(drawing, parent?.drawing ?? []) : missing);
  byId("line").replaceChildren(...(moves.length ? ["After ", html("i", {}, moves.join(" "))] : ["At the root"]));
}

function show(wanted) {
  now = clamp(wanted, 0, last);
  const past = steps.slice(0, now + 1);
  const latest = new Map(past.map((step) => [nodes[step.node], step]));
  const cutOff = new Set(past.filter(({ action }) => action === "prune").map(({ node }) => nodes[node]));
  const path = pathTo(now < last ? nodes[steps[now].node] : nodes.findLast(({ element }) => element.matches(".best")));
  for (const node of nodes) showNode(node, latest, isPruned(node) ? cutOff.has(node.parent) : latest.has(node), path);
  byId("tree").classList.toggle("searching", now < last);
  byId("caption").textContent = steps[now].caption;
  byId("count").textContent = `Step ${now + 1} of ${steps.length}`;
  byId("slider").value = now + 1;
  showPosition(path);
  canvas.draw(path);
}

function go(step) {
  show(step);
  replaceAddress({ step: now + 1, zoom: canvas.zoom > 1 ? Math.round(100 * canvas.zoom) : null });
}

function zoomTo(zoom) {
  canvas.zoom = clamp(zoom, 1, MAX_ZOOM);
  go(now);
}

const actions = {
  first: () => go(0),
  back: () => go(now - 1),
  next: () => go(now + 1),
  last: () => go(last),
  out: () => zoomTo(canvas.zoom / ZOOM_STEP),
  fit: () => zoomTo(1),
  in: () => zoomTo(canvas.zoom * ZOOM_STEP),
};
const keys = {
  ...{ ArrowLeft: "back", ArrowUp: "back", PageUp: "back", Backspace: "back", Home: "first" },
  ...{ ArrowRight: "next", ArrowDown: "next", PageDown: "next", " ": "next", End: "last" },
  ...{ "-": "out", 0: "fit", "+": "in", "=": "in" },
};

for (const [id, action] of Object.entries(actions)) {
  byId(id).onclick = action;
  // A clicked button takes no focus, or the clicker's Space would press it again.
  byId(id).onmousedown = (event) => event.preventDefault();
}
byId("slider").max = steps.length;
byId("slider").oninput = ({ target }) => go(target.valueAsNumber - 1);
document.addEventListener("keydown", (event) => {
  const isSpace = event.key === " ";
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (isSpace && event.target.matches("button")) return;
  event.preventDefault();
  actions[isSpace && event.shiftKey ? "back" : keys[event.key]]();
});
followAddress(({ step, zoom }) => {
  canvas.zoom = clamp(Number(zoom) / 100 || 1, 1, MAX_ZOOM);
  show((Number.isInteger(step) ? step : 1) - 1);
});

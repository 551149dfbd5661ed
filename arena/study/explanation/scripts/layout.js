// Fits the whole tree into a width. Where a level is too crowded, the labels go to the nodes on the
// search's path and their nearest siblings, and the other nodes shrink to dots.
//
// A node has `reach`: how far it extends to the left and right when it is `full` (with alpha and
// beta) and when it is `plain` (with its move and value). The layout sets its `size` and its `x`.

const DOT = 9;
const SHARE_OF_DOTS = 0.15;

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const widthOf = (node, size) => sum(node.reach[size]);

function byLevel(nodes) {
  const rows = [];
  for (const node of nodes) (rows[node.ply] ??= []).push(node);
  return rows;
}

/** `focus` is the node on the path, or else the first child of the path's last node. */
function chooseSizes(row, focus, isOnPath, width) {
  const sizeOf = (node) => (isOnPath && node === focus ? "full" : "plain");
  for (const size of [() => "full", sizeOf]) {
    for (const node of row) node.size = size(node);
    if (sum(row.map((node) => widthOf(node, node.size))) <= width) return;
  }
  for (const node of row) node.size = "small";
  const siblings = focus ? (focus.parent?.children ?? [focus]) : [];
  const distance = (node) => Math.abs(siblings.indexOf(node) - siblings.indexOf(focus));
  let room = width - Math.min(DOT * row.length, SHARE_OF_DOTS * width);
  for (const node of [...siblings].sort((a, b) => distance(a) - distance(b))) {
    if (node !== focus && widthOf(node, "plain") > room) break;
    node.size = sizeOf(node);
    room -= widthOf(node, node.size);
  }
}

/** Move a row's nodes as little as keeps them apart: the mean of a push from either side. */
function separate(row, width) {
  const dots = row.filter(({ size }) => size === "small");
  const labelled = sum(row.map((node) => (node.size === "small" ? 0 : widthOf(node, node.size))));
  const dot = clamp((width - labelled) / dots.length, 0, DOT);
  const reach = (node) => node.reach[node.size] ?? [dot / 2, dot / 2];
  let packed = 0;
  const offsets = row.map((node) => (packed += sum(reach(node))) - reach(node)[1]);
  const shifts = row.map((node, at) => clamp(node.x - offsets[at], 0, width - packed));
  let [most, least] = [0, Infinity];
  const rightwards = shifts.map((shift) => (most = Math.max(most, shift)));
  const leftwards = [...shifts].reverse().map((shift) => (least = Math.min(least, shift))).reverse();
  row.forEach((node, at) => (node.x = offsets[at] + (rightwards[at] + leftwards[at]) / 2));
}

/** `nodes` are those to be shown, in the order of the search. `path` runs down from the root. */
function layOut(nodes, path, width) {
  const shown = new Set(nodes);
  const isInner = (node) => shown.has(node.children[0]);
  const tips = nodes.filter((node) => !isInner(node));
  tips.forEach((tip, at) => (tip.x = (width * (at + 0.5)) / tips.length));
  for (const [ply, row] of [...byLevel(nodes).entries()].reverse()) {
    for (const node of row.filter(isInner)) node.x = (node.children[0].x + node.children.at(-1).x) / 2;
    chooseSizes(row, path[ply] ?? path[ply - 1]?.children[0], ply < path.length, width);
    separate(row, width);
  }
}

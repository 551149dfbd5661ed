"use strict";
const byId = (id) => document.getElementById(id);
const steps = [...byId("steps").children];
const nodes = [...document.querySelectorAll(".node")];
const last = steps.length - 1;
let now = 0;

function nodesOf(step) {
  const { node, action } = step.dataset;
  if (action !== "prune") return [nodes[node]];
  return nodes.filter((each) => each.dataset.parent === node && each.matches(".pruned"));
}

function show(wanted) {
  now = Math.max(0, Math.min(last, wanted));
  const past = steps.slice(0, now + 1);
  const met = new Set(past.flatMap(nodesOf));
  const done = new Set(past.filter((step) => step.dataset.action === "leave").flatMap(nodesOf));
  const current = nodes[steps[now].dataset.node];
  for (const node of nodes) {
    node.classList.toggle("waiting", !met.has(node));
    node.classList.toggle("done", done.has(node));
    node.classList.toggle("current", node === current);
  }
  document.querySelector(".tree").classList.toggle("searching", now < last);
  byId("caption").textContent = steps[now].textContent;
  byId("count").textContent = `Step ${now + 1} of ${steps.length}`;
  byId("slider").value = now;
  current.querySelector(".shape").scrollIntoView({ block: "nearest", inline: "center" });
}

const targets = { first: () => 0, back: () => now - 1, next: () => now + 1, last: () => last };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };

for (const [id, target] of Object.entries(targets)) {
  byId(id).addEventListener("click", () => show(target()));
}
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
document.addEventListener("keydown", (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(targets[keys[event.key]]());
});
show(0);

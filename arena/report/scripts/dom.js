// Everything is built from nodes and text. Nothing is ever parsed as markup.

const byId = (id) => document.getElementById(id);
const clamp = (number, low, high) => Math.max(low, Math.min(high, number));

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function formatter(options) {
  const { format } = new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  return (number) => (number == null ? "" : format(number).replace("-", "−"));
}

const figure = formatter({ maximumFractionDigits: 2 });
const precise = formatter({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
const estimate = (value) => (Math.abs(value) < 100 ? precise : figure)(value);
const brief = formatter({ notation: "compact", maximumSignificantDigits: 3 });

function listAgents(select) {
  select.append(...agents.map((name, agent) => new Option(`${agent + 1}. ${name}`, agent)));
}

/** The agent that a menu shows, or null for its first entry. */
function chosenAgent(select) {
  return select.value === "" ? null : Number(select.value);
}

function markCurrent(container, rows) {
  for (const row of container.querySelectorAll("[aria-current]")) row.removeAttribute("aria-current");
  for (const row of rows) row.setAttribute("aria-current", "true");
}

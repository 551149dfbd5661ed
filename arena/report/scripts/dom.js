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

/** A label that may wrap between its options. */
function breakable(label) {
  return label.split(/(?<=[:,])/).flatMap((piece) => [piece, html("wbr")]).slice(0, -1);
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
  const text = (names, agent) => (places[agent] ? `${places[agent]}. ${names[agent]}` : names[agent]);
  const option = (_, agent) => html("option", { value: agent, label: text(shortNames, agent) }, text(agents, agent));
  select.append(...agents.map(option));
}

/** The agent that a menu shows, or null for its first entry. */
function chosenAgent(select) {
  return select.value === "" ? null : Number(select.value);
}

function markCurrent(container, rows) {
  for (const row of container.querySelectorAll("[aria-current]")) row.removeAttribute("aria-current");
  for (const row of rows) row.setAttribute("aria-current", "true");
}

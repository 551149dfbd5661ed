// Draws a board from the global `parts`, which drawings.py packed. It needs dom.js, and no style.

// Browsers round tiny fonts, so a picture is drawn at this many units to a cell.
const CELL = 100;
const LETTER_WIDTH = 0.66;

// Whole cells touch, and smoothing would leave a seam between them.
const edges = (width) => (width % CELL === 0 ? "crispEdges" : "auto");

const FIGURES = {
  square: (x, y, width, height) => svg("rect", { x, y, width, height, "shape-rendering": edges(width) }),
  disc: (x, y, w, h) => svg("ellipse", { cx: x + w / 2, cy: y + h / 2, rx: w / 2, ry: h / 2 }),
  up: (x, y, w, h) => svg("polygon", { points: [x, y + h, x + w, y + h, x + w / 2, y] }),
  down: (x, y, w, h) => svg("polygon", { points: [x, y, x + w, y, x + w / 2, y + h] }),
};

/** A drawing is the numbers of its parts, and is packed as a change to the one before. */
function changed(drawing, change) {
  return change.flatMap((item) => (Array.isArray(item) ? drawing.slice(...item) : item));
}

function withNames(text, names) {
  return text.replace(/\bseat (\d+)/gi, (words, seat) => names[seat] ?? words);
}

function unpackShape([kind, x, y, width, height, fill, text, ink, namesSeats], named = String) {
  const box = [x, y, width, height].map((cells) => cells * CELL);
  return { kind, box, fill, text: namesSeats ? named(text) : text, ink };
}

function drawText({ box: [x, y, width, height], fill, text, ink }) {
  const letters = [...text.replace(/\p{Mark}/gu, "")].length;
  const isFigure = letters === 1 && /\p{Symbol}/u.test(text);
  const tallest = height * (isFigure ? (fill ? 0.7 : 0.92) : fill ? 0.52 : 0.62);
  const size = Math.min(tallest, (0.9 * width) / (LETTER_WIDTH * letters));
  const place = { x: x + width / 2, y: y + height / 2, "font-size": size };
  const type = { "text-anchor": "middle", "dominant-baseline": "central", "font-weight": isFigure ? 400 : 600 };
  return svg("text", { ...place, ...type, fill: ink }, text);
}

function drawShape(shape) {
  const body = shape.fill && filled(FIGURES[shape.kind](...shape.box), { fill: shape.fill }, []);
  return [body, shape.text && drawText(shape)];
}

/** Where a move changed a single place, or filled a single new one, that place gets an outline. */
function outlineLatest(drawing, before) {
  const placeOf = (part) => `${unpackShape(parts[part]).box}`;
  const [known, taken] = [new Set(before), new Set(before.slice(1).map(placeOf))];
  const added = drawing.slice(1).filter((part) => !known.has(part));
  const fresh = added.filter((part) => !taken.has(placeOf(part)));
  const latest = [added, fresh].find((some) => new Set(some.map(placeOf)).size === 1);
  if (!latest || before.length === 0) return [];
  const { kind, box, fill, text } = unpackShape(parts[latest[0]]);
  if (!fill && /\s/.test(text)) return []; // A caption is no place.
  const line = { class: "latest", "fill-opacity": 0, "vector-effect": "non-scaling-stroke" };
  const outline = (stroke, width) => filled(FIGURES[kind](...box), { ...line, stroke, "stroke-width": width }, []);
  return [outline("#ffffff", 5), outline("#111111", 2)]; // Dark on light, to show against any colour.
}

/** `named` puts the players' names into a shape's text. */
function drawBoard(drawing, before, named) {
  const [first, ...shapes] = drawing.map((part) => parts[part]);
  if (first === undefined) return html("p", {}, "No board: the game could not be replayed when this page was made.");
  if (typeof first === "string") return html("pre", {}, [first, ...shapes].join("\n"));
  const viewBox = [0, 0, ...first.map((cells) => cells * CELL)];
  const drawn = shapes.flatMap((shape) => drawShape(unpackShape(shape, named)));
  return svg("svg", { viewBox, role: "img", "aria-label": "The board" }, ...drawn, ...outlineLatest(drawing, before));
}

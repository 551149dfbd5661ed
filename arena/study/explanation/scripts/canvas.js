// Measures are in the units of tree.css, whose letters are 15 high. `scale` is the pixels to a unit.
const LETTER = 10.5;
const HALF_SHAPE = 17;
const LEVEL_NAMES = 50;
const [ABOVE_ROOT, BELOW_LEAVES] = [24, 52];
const [LEAST_ROW, ROOMY_ROW] = [54, 88];
const [LEGIBLE, LARGEST] = [1.08, 2];
const MAX_ZOOM = 64;

/** Draws the tree to fit its box, or a multiple of that. `onZoom` hears of the reader's wheel. */
class Canvas {
  constructor(nodes, onZoom) {
    this.nodes = nodes;
    this.box = byId("canvas");
    this.zoom = 1;
    this.rows = byLevel(nodes);
    this.names = this.rows.map((row) => {
      const inner = row.filter((node) => node.children.length || node.part(".omitted"));
      return svg("text", { class: "level" }, [...new Set(inner.map(({ level }) => level))].sort().join("/"));
    });
    byId("levels").append(...this.names);
    new ResizeObserver(() => this.path && this.draw(this.path)).observe(this.box, { box: "border-box" });
    this.box.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && this.zoom > 1) return; // The wheel then scrolls.
      event.preventDefault();
      onZoom(this.zoom * 1.005 ** -clamp(event.deltaY, -60, 60));
    }, { passive: false });
    this.box.onpointermove = ({ buttons, pointerType, pointerId, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse" || this.zoom === 1) return;
      this.box.setPointerCapture(pointerId); // A drag then ends in no click on a node.
      this.box.scrollBy(-movementX, -movementY);
    };
  }

  /** In a low row an inner node's value stands beside it, since there is no room below. */
  measure(node, isCramped) {
    const width = (...texts) => LETTER * Math.max(0, ...texts.map((text) => text?.length ?? 0));
    const value = width(...node.steps.map((step) => step.value));
    const own = Math.max(HALF_SHAPE, 4 + width(...[".move", ".omitted"].map((kind) => node.part(kind)?.textContent)) / 2);
    const window = node.part(".window") ? 22 + width(...node.steps.flatMap(({ alpha, beta }) => [`α ${alpha}`, `β ${beta}`])) : 0;
    const [below, beside] = [Math.max(own, 4 + value / 2), Math.max(own, 24 + value)];
    const isInner = node.children.length > 0;
    const plain = isInner && isCramped ? [own, beside] : [below, below];
    node.reach = { plain, full: isInner ? [Math.max(own, window), beside] : plain };
  }

  /** The whole tree at its largest, but never smaller than can be read, if the height allows. */
  chooseScale(width, height) {
    const gaps = this.rows.length - 1;
    const fitting = (row) => height / (ABOVE_ROOT + gaps * row + BELOW_LEAVES);
    for (const node of this.nodes) this.measure(node, false);
    const widest = LEVEL_NAMES + Math.max(...this.rows.map((row) => sum(row.map((node) => widthOf(node, "full")))));
    const least = Math.min(LEGIBLE * Math.min(Math.sqrt(this.zoom), 1.6), (width + 150) / 600, fitting(LEAST_ROW));
    return clamp(Math.min(width / (widest + 1), fitting(ROOMY_ROW)), least, LARGEST * this.zoom);
  }

  /** `path` runs from the root to the node that must be in view. */
  draw(path) {
    this.path = path;
    this.box.classList.toggle("zoomed", this.zoom > 1);
    const pixels = [this.box.clientWidth * this.zoom, this.box.clientHeight];
    if (!pixels.every(Boolean)) return;
    const gaps = Math.max(1, this.rows.length - 1);
    // Zooming makes the tree taller only as far as its rows need.
    const needed = (ABOVE_ROOT + gaps * ROOMY_ROW + BELOW_LEAVES) * this.chooseScale(pixels[0], pixels[1] * this.zoom);
    pixels[1] = clamp(needed, pixels[1], pixels[1] * this.zoom);
    const scale = this.chooseScale(...pixels);
    const [width, height] = pixels.map((each) => each / scale);
    const row = (height - ABOVE_ROOT - BELOW_LEAVES) / gaps;
    const isCramped = row < ROOMY_ROW - 1;
    for (const node of this.nodes) this.measure(node, isCramped);
    const shown = this.nodes.filter(({ element }) => !element.matches(".unseen"));
    layOut(shown, path, width - LEVEL_NAMES);
    filled(byId("tree"), { width: pixels[0], height: pixels[1], viewBox: [0, 0, width, height] }, []);
    this.names.forEach((name, ply) => name.setAttribute("y", ABOVE_ROOT + ply * row + 5));
    for (const node of shown) this.place(node, row, isCramped);
    this.bringIntoView(path.at(-1).point.map((each) => each * scale));
  }

  place(node, row, isCramped) {
    const { element, edge, parent, size } = node;
    const [x, y] = (node.point = [LEVEL_NAMES + node.x, ABOVE_ROOT + node.ply * row]);
    const isSmall = size === "small";
    element.setAttribute("transform", `translate(${x} ${y})`);
    element.classList.toggle("small", isSmall);
    element.classList.toggle("full", size === "full");
    element.classList.toggle("cramped", isCramped && node.ply < this.rows.length - 1);
    node.part(".dot").setAttribute("r", isSmall ? 2.2 : 8);
    if (node.children.length) {
      const isBeside = size === "full" || isCramped;
      node.part(".value").classList.toggle("beside", isBeside);
      filled(node.part(".value"), isBeside ? { x: 20, y: 5 } : { x: 0, y: 31 }, []);
    }
    if (!parent) return;
    const from = [parent.point[0], parent.point[1] + (parent.size === "small" || parent.element.matches(".waiting") ? 0 : 13)];
    edge.classList.toggle("small", isSmall);
    edge.setAttribute("d", `M${from}L${x} ${y - Math.min(44, row / 2)}V${y}`);
  }

  bringIntoView([x, y]) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.box;
    const follow = (place, start, length) => (Math.abs(place - start - length / 2) > 0.33 * length ? place - length / 2 : start);
    this.box.scrollTo(follow(x, scrollLeft, clientWidth), follow(y, scrollTop, clientHeight));
  }
}

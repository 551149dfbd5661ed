// Turns clicks on the board into a move. A route is a move's text and the places to click in turn.

class Clicks {
  /** `onMove` hears of a move that the clicks decide, and `onChange` of any other click. */
  constructor({ places = [], routes = [] }, onMove, onChange) {
    Object.assign(this, { places, routes, onMove, onChange, clicked: [] });
  }

  /** The routes that begin with the places clicked so far. */
  get open() {
    return this.routes.filter(([, ...route]) => this.clicked.every((place, at) => route[at] === place));
  }

  /** The moves that the clicks still allow, or null before the first. */
  get moves() {
    return this.clicked.length ? [...new Set(this.open.map(([move]) => move))] : null;
  }

  next(routes = this.open, depth = this.clicked.length) {
    return new Set(routes.map((route) => route[depth + 1]).filter((place) => place !== undefined));
  }

  /** A click that can't go on with the move begins another, or else drops it. */
  click(place) {
    if (this.next().has(place)) this.clicked.push(place);
    else this.clicked = this.next(this.routes, 0).has(place) && !this.clicked.includes(place) ? [place] : [];
    const isWhole = this.open.some((route) => route.length === this.clicked.length + 1);
    if (isWhole && this.moves?.length === 1) this.onMove(this.moves[0]);
    else this.onChange();
  }

  /** The places, to lay over the board. Those of the `hinted` move stand out. `placed` may move them. */
  draw(hinted, placed = (box) => box) {
    const [next, first] = [this.next(), this.next(this.routes, 0)];
    const [, ...advised] = this.routes.find(([move]) => move === hinted) ?? [];
    const rectangles = this.places.map((box, place) => {
      const [x, y, width, height] = placed(box).map((cells) => cells * CELL);
      const kinds = {
        open: next.has(place) || first.has(place),
        next: next.has(place) && (this.clicked.length > 0 || first.size < FEW_PLACES),
        clicked: this.clicked.includes(place),
        hinted: advised.includes(place),
      };
      const names = Object.keys(kinds).filter((kind) => kinds[kind]);
      const figure = svg("g", { class: ["place", ...names].join(" "), "data-place": place });
      const radius = 0.13 * Math.min(width, height, CELL);
      const dot = kinds.next && height <= 5 * CELL && svg("circle", { cx: x + width / 2, cy: y + height / 2, r: radius });
      figure.onclick = () => this.click(place);
      return filled(figure, {}, [svg("rect", { x, y, width, height }), dot]);
    });
    return svg("g", {}, ...rectangles);
  }
}

// With more than this to choose from, a dot on each would only be clutter.
const FEW_PLACES = 30;

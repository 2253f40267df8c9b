// Draws a maze. Cells are one pixel each in a picture that is scaled up; details go on visible cells only.

const DARK_INK = "#1b2430";
const signed = (number, costs) => (number > 0 && !costs ? "+" : "") + short(number);
const entriesOf = (q) => (q?.data ? unpacked(q.data, q.bytes === 8 ? Float64Array : Float32Array) : q);

class MazePicture extends MazeGrid {
  constructor() {
    super();
    this.pixels = document.createElement("canvas");
    this.layers = { values: "Values", arrows: "Arrows", q: "Q-values", visits: "Visits" };
  }

  load(scene) {
    super.load(scene);
    this.q = entriesOf(scene.q);
    this.counts = unpacked(scene.visits?.counts, Float32Array);
    this.coloured = null;
  }

  /** A view's arrows (one bit for each best action) and values by cell, and its Q-values if they are known. */
  tables(view) {
    if (!view) return {};
    view.arrows = unpacked(view.arrows, this.scene.directions.length > 8 ? Uint16Array : Uint8Array);
    view.values = unpacked(view.values, Float64Array);
    view.q = entriesOf(view.q);
    return view === this.scene.view ? { ...view, q: this.q } : view;
  }

  learn(view, cell, { level, value, actions, entries }) {
    const { arrows, values } = this.tables(view), ways = this.scene.directions.length;
    view.heat[cell] = level;
    arrows[cell] = actions.reduce((bits, action) => bits | (1 << action), 0);
    if (values) values[cell] = actions.length || !value ? value : NaN;
    for (const [action, q] of entries) view.q[cell * ways + action] = q;
  }

  drawAgent(pen, colours, place) {
    const large = this.size >= 34;  // a ring hides no number
    disc(pen, ...place, Math.max(5, this.size * (large ? 0.31 : 0.2)), large ? `${colours.route}30` : colours.route, large ? colours.route : colours.paper, large ? this.size / 16 : 2.5);
  }

  /** Whether a number is good or bad for the agent, as a name in the palette. */
  mood(number) { return number === 0 ? "neutral" : number > 0 !== this.scene.costs ? "gain" : "loss"; }

  kindColour({ name, ends, is_goal, pays }, colours) {
    return (ends && !is_goal && pays !== null ? colours[this.mood(pays)] : colours[name]) ?? colours.floor;
  }

  colourOf(cell, colours) {
    const own = this.numbers.get(cell), kind = this.kind(cell);
    return own && !kind.is_goal ? colours[this.mood(own.number) + (own.rule === "pay" ? "-tint" : "")] : this.kindColour(kind, colours);
  }

  colourCells(colours, view, layers, stale) {
    const source = layers.has("visits") && view === this.scene.view ? this.scene.visits : layers.has("values") ? view : null;
    const key = [colours, source, source?.version, stale];
    const pen = this.pixels.getContext("2d");
    if (this.coloured?.every((part, i) => part === key[i])) {
      for (const cell of this.repainted.splice(0)) {
        pen.fillStyle = this.colourOf(cell, colours);
        pen.fillRect(cell % this.width, Math.floor(cell / this.width), 1, 1);
      }
      return;
    }
    const word = ([r, g, b]) => (255 << 24) | (b << 16) | (g << 8) | r, floor = rgb(colours.floor);
    const levels = ramp(source && source === this.scene.visits ? colours.visits : colours.heat)
      .map((colour) => word(stale ? colour.map((channel, i) => (channel + floor[i]) >> 1) : colour));
    const words = new Int32Array(128), heat = unpacked(source?.heat), stride = source?.stride ?? 1;
    for (const [glyph, kind] of Object.entries(this.scene.kinds)) words[glyph.charCodeAt(0)] = word(rgb(this.kindColour(kind, colours)));
    const image = new ImageData(this.width, this.height), out = new Int32Array(image.data.buffer);
    const across = Math.ceil(this.width / stride), plain = word(floor);
    for (let row = 0, cell = 0; row < this.height; row++) {
      const line = Math.floor(row / stride) * across;
      for (let column = 0; column < this.width; column++, cell++) {
        const own = words[this.cells[cell]], level = heat && own === plain ? heat[line + Math.floor(column / stride)] : 0;
        out[cell] = level ? levels[level] : own;
      }
    }
    for (const cell of this.numbers.keys()) out[cell] = word(rgb(this.colourOf(cell, colours)));
    Object.assign(this.pixels, { width: this.width, height: this.height });
    pen.putImageData(image, 0, 0);
    Object.assign(this, { coloured: key, repainted: [] });
  }

  draw(pen, { colours, view, layers, lines, marks, stale }) {
    const { size, left, top, width, height } = this;
    this.colourCells(colours, view, layers, stale);
    pen.imageSmoothingEnabled = size < 1;
    pen.drawImage(this.pixels, left, top, width * size, height * size);
    const [first, last] = [this.spot(0, 0), this.spot(...this.box)];
    const columns = [Math.max(first[0], 0), Math.min(last[0] + 1, width)], rows = [Math.max(first[1], 0), Math.min(last[1] + 1, height)];
    if (size >= 9) {
      pen.fillStyle = colours.paper;
      for (let c = columns[0]; c <= columns[1]; c++) pen.fillRect(left + c * size - 0.5, top, 1, height * size);
      for (let r = rows[0]; r <= rows[1]; r++) pen.fillRect(left, top + r * size - 0.5, width * size, 1);
    }
    this.drawMarks(pen, colours, marks);
    const tables = stale || size < 14 ? {} : this.tables(view);
    const written = view && size >= 30 && [tables.q && "q", "visits", "values"].find((layer) => layers.has(layer));
    for (const [from, { to }] of this.teleports) this.drawTeleport(pen, colours, from, to);
    pen.save();
    if (written === "q") pen.globalAlpha = 0.3;  // the route runs right under the numbers
    else if (written) pen.clip(this.aroundNumbers(lines, tables), "evenodd");
    lines.forEach((line, i) => this.drawLine(pen, colours, line, i - (lines.length - 1) / 2, lines.length));
    pen.restore();
    if (size >= 14) {
      const painter = new CellPainter(this, pen, colours, tables, written, layers.has("arrows"));
      for (let row = rows[0]; row < rows[1]; row++) {
        for (let column = columns[0]; column < columns[1]; column++) painter.paint(row * width + column);
      }
      painter.finish();
    } else {
      for (const glyph of "SG") {
        for (let cell = -1, n = 0; n < 50 && (cell = this.cells.indexOf(glyph.charCodeAt(0), cell + 1)) >= 0; n++) {
          disc(pen, ...this.centre(cell), 8, glyph === "G" ? colours.goal : colours.paper, colours.ink, 1.5);
          write(pen, glyph, ...this.centre(cell), 10, glyph === "G" ? DARK_INK : colours.ink, { weight: 700 });
        }
      }
    }
    this.scene.wind.forEach((force, column) => {
      if (force && size >= 14) write(pen, `↑${force}`, left + (column + 0.5) * size, Math.min(top + height * size, this.box[1] - 18) + 10, 13, colours.ink, { weight: 600 });
    });
  }

  /** The canvas with a hole in the middle of each cell on a route, so that no number is struck through. */
  aroundNumbers(lines, { arrows, values }) {
    const { size, box } = this, outline = new Path2D();
    outline.rect(0, 0, ...box);
    for (const cell of new Set(lines.flatMap((line) => line.states))) {
      const [x, y] = this.centre(cell), tall = this.kind(cell).ends ? 0.36 : 0.15;
      if (!arrows?.[cell] && values?.[cell] !== 0 && !this.kind(cell).ends && !this.numbers.has(cell)) continue;
      if (x > -size && y > -size && x < box[0] + size && y < box[1] + size) outline.rect(x - size * 0.3, y - size * tall, size * 0.6, size * tall * 2);
    }
    return outline;
  }

  drawMarks(pen, colours, marks) {
    const { size } = this;
    pen.beginPath();
    if (marks.length > 12) {
      Object.assign(pen, { fillStyle: colours.mark, globalAlpha: 0.18 });
      this.wash ??= document.createElement("canvas");
      if (this.washed !== marks) {
        Object.assign(this.wash, { width: this.width, height: this.height });
        const image = new ImageData(this.width, this.height), colour = [...rgb(colours.mark), 255];
        for (const cell of marks) image.data.set(colour, 4 * cell);
        this.wash.getContext("2d").putImageData(image, 0, 0);
        this.washed = marks;
      }
      pen.drawImage(this.wash, this.left, this.top, this.width * size, this.height * size);
      pen.globalAlpha = 1;
      return;
    }
    const side = Math.max(size - 5, 12);
    for (const cell of marks) pen.roundRect(...this.centre(cell).map((at) => at - side / 2), side, side, 4);
    strokeAs(pen, colours.mark, 2.5);
  }

  drawTeleport(pen, colours, from, to) {
    const end = 1 - Math.min(0.4, (0.3 * this.size) / Math.hypot(...this.centre(to).map((at, i) => at - this.centre(from)[i])));
    const points = Array.from({ length: 21 }, (_, step) => this.between(from, to, 1 - end + (step / 20) * (2 * end - 1)));
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    strokeAs(pen, colours.teleport, Math.max(1.5, this.size / 35), "dash");
    const [[x0, y0], [x1, y1]] = points.slice(-2);
    arrowHead(pen, x1, y1, Math.atan2(y1 - y0, x1 - x0), Math.max(7, this.size / 6), colours.teleport);
  }

  drawLine(pen, colours, { states, colour, dash, cycle }, lane, lanes) {
    const width = Math.max(2, Math.min(this.size * 0.11, (this.size * 0.5) / lanes, 7)), aside = lane * Math.max(width * 1.25, 3);
    const trace = (cells, thickness) => {
      pen.beginPath();
      cells.forEach((cell, i) => {
        const bends = i && this.teleports.has(cells[i - 1]) ? 16 : 1;
        for (let bend = 1; bend <= bends; bend++) pen.lineTo(...this.between(cells[i - 1] ?? cell, cell, bend / bends).map((at) => at + aside));
      });
      strokeAs(pen, colours[colour] ?? colour, thickness, dash);
    };
    trace(states, cycle ? width / 2 : width);
    if (cycle > 1) trace(states.slice(-cycle - 1), width);
    if (cycle === 1) disc(pen, ...this.centre(states.at(-1)), this.size * 0.36, null, colours[colour] ?? colour, width);
  }

  describe(cell, view) {
    const { directions, costs } = this.scene, { q, values } = this.tables(view), kind = this.kind(cell);
    const own = this.numbers.get(cell), way = this.teleports.get(cell), [row, column] = [Math.floor(cell / this.width), cell % this.width];
    const lines = [`Row ${row}, column ${column}: ${way ? "teleport" : kind.name}`], pays = (number) => `${costs ? "costs" : "pays"} ${short(number, 6)}`;
    if (own) lines.push(own.rule === "exit" ? `Its exit ${pays(own.number)}` : `Entering ${pays(own.number)}${own.rule === "end" || kind.ends ? " and ends" : ""}`);
    else if (kind.pays !== null) lines.push(`Entering ${pays(kind.pays)}${kind.ends ? " and ends" : ""}`);
    if (way) lines.push(`Any move ${pays(way.number)} and leads to row ${Math.floor(way.to / this.width)}, column ${way.to % this.width}`);
    if (!q && Number.isFinite(values?.[cell])) lines.push(`${costs ? "Cost to go" : "Value"} ${short(values[cell])}`);
    const entries = directions.map((_, action) => q?.[cell * directions.length + action] ?? NaN), digits = digitsApart(entries);
    directions.forEach(([name, arrow], action) => Number.isNaN(entries[action]) || lines.push(`${arrow} ${name}  ${short(entries[action], digits)}`));
    if (view === this.scene.view && this.counts?.[cell]) lines.push(`Visits: ${this.counts[cell].toLocaleString("en")}`);
    return lines.join("\n");
  }
}

PICTURES.maze = MazePicture;

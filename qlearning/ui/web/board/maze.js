// Draws a maze. Cells are one pixel each in a picture that is scaled up; details go on visible cells only.

class MazePicture {
  constructor() {
    this.pixels = document.createElement("canvas");
    this.layers = { values: "Values", arrows: "Arrows", q: "Q-values", visits: "Visits" };
    this.zoom = 1;
    this.shift = [0, 0];
  }

  load(scene) {
    if (String(scene.shape) !== String(this.scene?.shape)) Object.assign(this, { zoom: 1, shift: [0, 0] });
    [this.height, this.width] = scene.shape;
    this.scene = scene;
    this.cells = new TextEncoder().encode(scene.cells);
    this.q = scene.q && unpacked(scene.q.data, scene.q.bytes === 8 ? Float64Array : Float32Array);
    this.counts = unpacked(scene.visits?.counts, Float32Array);
    this.coloured = null;
  }

  glyph(cell) { return String.fromCharCode(this.cells[cell]); }

  set(cell, glyph) {
    this.cells[cell] = glyph.charCodeAt(0);
    if (this.coloured) this.repainted.push(cell);
  }

  fit(width, height) {
    const windy = this.scene.wind.some(Boolean) ? 18 : 0;
    const rim = this.width > 25 || this.height > 25 ? 18 : 0;  // for markers that are larger than their cells
    this.size = Math.min((width - rim) / this.width, (height - windy - rim) / this.height, 110) * this.zoom;
    const spare = [width - this.size * this.width, height - windy - this.size * this.height];
    this.shift = spare.map((room, i) => Math.max(Math.min(room / 2, 0), Math.min(Math.max(-room / 2, 0), this.shift[i])));
    [this.left, this.top] = spare.map((room, i) => room / 2 + this.shift[i]);
    this.box = [width, height];
  }

  zoomAt(factor, x, y) {
    const zoom = Math.max(1, Math.min(this.zoom * factor, (this.zoom * 110) / this.size)), grown = zoom / this.zoom;
    this.shift = [x, y].map((at, i) => (this.shift[i] - (at - this.box[i] / 2)) * grown + at - this.box[i] / 2);
    this.zoom = zoom;
    this.fit(...this.box);
  }

  centre(cell) {
    return [this.left + ((cell % this.width) + 0.5) * this.size, this.top + (Math.floor(cell / this.width) + 0.5) * this.size];
  }

  /** Column and row under a point, which may lie outside the maze. */
  spot(x, y) { return [Math.floor((x - this.left) / this.size), Math.floor((y - this.top) / this.size)]; }

  cell([column, row]) {
    return column >= 0 && row >= 0 && column < this.width && row < this.height ? row * this.width + column : null;
  }

  at(x, y) { return this.cell(this.spot(x, y)); }

  between(from, to, along) {
    const [a, b] = [this.centre(from), this.centre(to)];
    return a.map((start, i) => start + (b[i] - start) * along);
  }

  drawAgent(pen, colours, place) { disc(pen, ...place, Math.max(5, this.size * 0.2), colours.route, colours.paper, 2.5); }

  colourCells(colours, view, layers, stale) {
    const source = layers.has("visits") && view === this.scene.view ? this.scene.visits : layers.has("values") ? view : null;
    const key = [colours, source, stale];
    const pen = this.pixels.getContext("2d");
    const solid = {};
    for (const [glyph, name] of Object.entries(this.scene.names)) solid[glyph.charCodeAt(0)] = colours[name] ?? colours.floor;
    if (this.coloured?.every((part, i) => part === key[i])) {
      for (const cell of this.repainted.splice(0)) {
        pen.fillStyle = solid[this.cells[cell]];
        pen.fillRect(cell % this.width, Math.floor(cell / this.width), 1, 1);
      }
      return;
    }
    const word = ([r, g, b]) => (255 << 24) | (b << 16) | (g << 8) | r, floor = rgb(colours.floor);
    const levels = ramp(source && source === this.scene.visits ? colours.visits : colours.heat)
      .map((colour) => word(stale ? colour.map((channel, i) => (channel + floor[i]) >> 1) : colour));
    const words = new Int32Array(128), heat = unpacked(source?.heat), stride = source?.stride ?? 1;
    for (const [code, colour] of Object.entries(solid)) words[code] = word(rgb(colour));
    const image = new ImageData(this.width, this.height), out = new Int32Array(image.data.buffer);
    const across = Math.ceil(this.width / stride), plain = word(floor);
    for (let row = 0, cell = 0; row < this.height; row++) {
      const line = Math.floor(row / stride) * across;
      for (let column = 0; column < this.width; column++, cell++) {
        const own = words[this.cells[cell]], level = heat && own === plain ? heat[line + Math.floor(column / stride)] : 0;
        out[cell] = level ? levels[level] : own;
      }
    }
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
    const numbers = !stale && view && view === this.scene.view && size >= 30 && (layers.has("q") ? "q" : layers.has("visits") && "visits");
    pen.globalAlpha = numbers === "q" ? 0.3 : 1;  // the route runs right under the numbers
    lines.forEach((line, i) => this.drawLine(pen, colours, line, i - (lines.length - 1) / 2, lines.length));
    pen.globalAlpha = 1;
    if (size >= 14) {
      const arrows = stale ? null : unpacked(view?.arrows), shafts = new Path2D();
      for (let row = rows[0]; row < rows[1]; row++) {
        for (let column = columns[0]; column < columns[1]; column++) {
          const cell = row * width + column;
          this.drawSymbol(pen, colours, cell, numbers === "q");
          if (numbers) this.drawNumbers(pen, colours, cell, numbers, arrows?.[cell]);
          if (layers.has("arrows") && arrows?.[cell] < 8 && this.glyph(cell) !== "S") this.addArrow(shafts, cell, arrows[cell], numbers === "q");
        }
      }
      Object.assign(pen, { strokeStyle: colours.ink, lineWidth: Math.max(1, size / 40), lineCap: "round", globalAlpha: 0.75 });
      pen.stroke(shafts);
      pen.globalAlpha = 1;
    } else {
      for (const glyph of "SG") {
        for (let cell = -1, n = 0; n < 50 && (cell = this.cells.indexOf(glyph.charCodeAt(0), cell + 1)) >= 0; n++) {
          disc(pen, ...this.centre(cell), 8, glyph === "G" ? colours.goal : colours.paper, colours.ink, 1.5);
          write(pen, glyph, ...this.centre(cell), 10, glyph === "G" ? "#1b2430" : colours.ink, { weight: 700 });
        }
      }
    }
    this.scene.wind.forEach((force, column) => {
      if (force && size >= 14) write(pen, `↑${force}`, left + (column + 0.5) * size, Math.min(top + height * size, this.box[1] - 18) + 10, 13, colours.ink, { weight: 600 });
    });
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

  drawLine(pen, colours, line, lane, lanes) {
    const width = Math.max(2, Math.min(this.size * 0.11, (this.size * 0.5) / lanes, 7)), aside = lane * Math.max(width * 1.25, 3);
    pen.beginPath();
    for (const cell of line.states) pen.lineTo(...this.centre(cell).map((at) => at + aside));
    strokeAs(pen, colours[line.colour] ?? line.colour, width, line.dash);
  }

  drawSymbol(pen, colours, cell, amidNumbers) {
    const glyph = this.glyph(cell), size = this.size * (amidNumbers && "S~".includes(glyph) ? 0.5 : 1);
    if (glyph === "." || glyph === "#") return;
    const [x, y] = this.centre(cell);
    if (glyph === "S") disc(pen, x, y, size * 0.24, colours.paper, colours.ink, Math.max(1.5, size / 35));
    const [symbol, colour, scale, down] = {
      S: ["S", colours.ink, 0.3, 0.01], G: ["★", "#1b2430", 0.55, 0.02], T: ["✕", "#fff", 0.45, 0.02],
      C: ["▼", "#fff", 0.3, 0.02], "~": ["≈", colours.ink, 0.35, 0.32],
    }[glyph] ?? [glyph, colours.ink, 0.4, 0];
    write(pen, symbol, x, y + size * down, size * scale, colour, { weight: 700 });
  }

  addArrow(path, cell, action, small) {
    const [x, y] = this.centre(cell), [, , down, right] = this.scene.directions[action];
    const angle = Math.atan2(down, right), reach = this.size * (small ? 0.065 : 0.17);
    const tip = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    path.moveTo(2 * x - tip[0], 2 * y - tip[1]);
    path.lineTo(...tip);
    for (const turn of [0.6, -0.6]) {
      path.moveTo(...tip);
      path.lineTo(tip[0] - reach * 0.8 * Math.cos(angle + turn), tip[1] - reach * 0.8 * Math.sin(angle + turn));
    }
  }

  drawNumbers(pen, colours, cell, what, best) {
    const [x, y] = this.centre(cell), { size } = this, ways = this.scene.directions;
    if (what === "visits") {
      if (this.counts?.[cell]) write(pen, short(this.counts[cell], 4), x, y - size * 0.34, Math.max(9, size * 0.18), colours.ink, { room: size - 4 });
      return;
    }
    ways.forEach(([, , down, right], action) => {
      const value = this.q?.[cell * ways.length + action];
      if (value === undefined || Number.isNaN(value)) return;
      const style = { weight: action === best ? 700 : 400, room: size * (ways.length > 4 ? 0.31 : down ? 0.9 : 0.35) };
      write(pen, short(value, size < 90 ? 2 : 3).replace(/^(−?)0\./, "$1."), x + right * size * 0.3, y + down * size * 0.35, Math.max(8, size * 0.16), colours.ink, style);
    });
  }

  describe(cell) {
    const ways = this.scene.directions;
    const lines = [`Row ${Math.floor(cell / this.width)}, column ${cell % this.width}: ${this.scene.names[this.glyph(cell)]}`];
    ways.forEach(([name, arrow], action) => {
      const value = this.q?.[cell * ways.length + action];
      if (value !== undefined && !Number.isNaN(value)) lines.push(`${arrow} ${name}  ${short(value, 5)}`);
    });
    if (this.counts?.[cell]) lines.push(`${this.counts[cell].toLocaleString("en")} visits`);
    return lines.join("\n");
  }
}

PICTURES.maze = MazePicture;

// What is written in a maze's cells: symbols, rewards, arrows, and the numbers of one layer.

class CellPainter {
  /** `written` names the layer whose numbers take the middle of each cell, if any does. */
  constructor(maze, pen, colours, tables, written, withArrows) {
    Object.assign(this, { maze, pen, colours, tables, written, withArrows, size: maze.size, shafts: new Path2D(), heads: new Path2D() });
  }

  paint(cell) {
    const { maze, tables, written } = this, kind = maze.kind(cell), own = maze.numbers.get(cell), [x, y] = maze.centre(cell);
    if (kind.blocks) return;
    const number = (maze.teleports.get(cell) ?? own)?.number ?? kind.pays, best = tables.arrows?.[cell] ?? 0;
    if (kind.ends || kind.restarts || (own && own.rule !== "pay")) return this.ending(x, y, kind, number, own?.rule === "exit");
    if (written === "q") this.entries(x, y, cell, best);
    else if (written) this.middle(x, y, written === "visits" ? maze.counts?.[cell] || NaN : this.value(cell, best), best || written === "visits");
    const crowded = written || (number !== null && this.size >= 30);
    if (this.withArrows && (crowded || kind.name !== "start")) this.arrows(x, y, best);
    const [corner, scale] = crowded ? [this.size * 0.33, 0.64] : [0, 1];
    if (kind.name === "start") disc(this.pen, x - corner, y - corner, this.size * 0.24 * scale, this.colours.paper, this.colours.ink, Math.max(1.2, this.size / 55));
    if (kind.symbol && !(best && !crowded && kind.terrain)) this.text(kind.symbol, x - corner, y - corner + 0.5, 0.3 * scale, this.colours.ink, 700);
    if (number !== null && this.size >= 24) this.badge(x + this.size * 0.47, y - this.size * 0.35, number, true);
  }

  value(cell, best) {
    const { values, q } = this.tables;
    return values?.[cell] ?? (best ? q?.[cell * this.maze.scene.directions.length + 31 - Math.clz32(best)] : NaN);
  }

  text(text, x, y, scale, colour, weight, style) {
    write(this.pen, text, x, y, Math.max(8, this.size * scale), colour, { weight, room: this.size * 0.86, ...style });
  }

  middle(x, y, number, learned) {
    if (!Number.isFinite(number)) return;
    const halo = `${this.colours.paper}d0`, text = this.size < 48 ? short(number).replace(/^(−?)0\./, "$1.") : short(number);
    this.text(text, x, y + 1, this.size < 60 ? 0.29 : 0.25, this.colours.ink + (learned ? "" : "70"), learned ? 600 : 400, { halo: learned && halo, room: this.size * 0.7 });
  }

  /** A cell in which the agent does not stay. An exit has a second frame, as in Berkeley's pictures. */
  ending(x, y, { symbol, is_goal }, number, exits) {
    const { pen, size } = this, ink = is_goal ? DARK_INK : "#fff", numbered = number !== null && (size >= 24 || !symbol);
    if (exits) {
      pen.beginPath();
      pen.rect(x - size * 0.41, y - size * 0.41, size * 0.82, size * 0.82);
      strokeAs(pen, ink, Math.max(1, size / 45));
    }
    if (symbol) this.text(symbol, x, y - size * (numbered ? 0.16 : -0.02), (is_goal ? 0.52 : 0.38) * (numbered ? 0.8 : 1), ink, 700);
    if (numbered && is_goal) this.badge(x, y + size * 0.24, number);
    else if (numbered) this.text(signed(number, this.maze.scene.costs), x, y + size * (symbol ? 0.22 : 0.02), symbol ? 0.26 : 0.34, ink, 700, { room: size * 0.74 });
  }

  /** A cell's own number, on the colour of its sign. One in a corner ends at x. */
  badge(x, y, number, inCorner) {
    const { pen } = this, text = signed(number, this.maze.scene.costs), font = Math.max(8, this.size * (inCorner ? 0.17 : 0.24));
    pen.font = `700 ${font}px ${pen.family}`;
    const width = Math.min(pen.measureText(text).width + font * 0.6, this.size * 0.9), middle = inCorner ? x - width / 2 : x;
    pen.beginPath();
    pen.roundRect(middle - width / 2, y - font * 0.65, width, font * 1.3, font * 0.4);
    pen.fillStyle = this.colours[this.maze.mood(number)];
    pen.fill();
    write(pen, text, middle, y + 0.5, font, "#fff", { weight: 700, room: width - 2 });
  }

  /** Every best action: as a head at the cell's edge beside a number, and otherwise as an arrow in the middle. */
  arrows(x, y, best) {
    const { size, written, shafts, heads } = this, alone = !(best & (best - 1));
    this.maze.scene.directions.forEach(([, , down, right], action) => {
      if (!((best >> action) & 1)) return;
      const angle = Math.atan2(down, right), at = (reach, turn = 0, [u, v] = [x, y]) => [u + size * reach * Math.cos(angle + turn), v + size * reach * Math.sin(angle + turn)];
      if (!down && !right) {
        const [radius, below] = written ? [0.05, written === "q" ? 0.17 : 0.24] : [0.1, 0];
        shafts.moveTo(x + size * radius, y + size * below);
        shafts.arc(x, y + size * below, size * radius, 0, 2 * Math.PI);
      } else if (written && written !== "q") {
        const tip = at(down && right ? 0.6 : 0.475);
        heads.moveTo(...tip);
        for (const turn of [0.7, -0.7]) heads.lineTo(...at(-0.14, turn, tip));
      } else {
        const reach = written ? 0.07 : alone ? 0.17 : 0.28, tip = at(reach);
        shafts.moveTo(...at(alone ? -reach : 0));
        shafts.lineTo(...tip);
        for (const turn of [0.6, -0.6]) {
          shafts.moveTo(...tip);
          shafts.lineTo(...at(written ? -0.05 : -0.13, turn, tip));
        }
      }
    });
  }

  entries(x, y, cell, best) {
    const { size } = this, ways = this.maze.scene.directions, narrow = ways.some(([, , down, right]) => down && right);
    ways.forEach(([, , down, right], action) => {
      const value = this.tables.q[cell * ways.length + action];
      if (Number.isNaN(value)) return;
      const text = short(value, size < 90 ? 2 : 3).replace(/^(−?)0\./, "$1."), room = size * (narrow || !(down || right) ? 0.28 : down ? 0.9 : 0.33);
      this.text(text, x + right * size * 0.31, y + down * size * 0.35, 0.16, this.colours.ink, (best >> action) & 1 ? 700 : 400, { room });
    });
  }

  finish() {
    const { pen, colours } = this;
    Object.assign(pen, { strokeStyle: colours.ink, fillStyle: colours.ink, lineWidth: Math.max(1, this.size / 40), lineCap: "round", globalAlpha: 0.8 });
    pen.stroke(this.shafts);
    pen.fill(this.heads);
    pen.globalAlpha = 1;
  }
}

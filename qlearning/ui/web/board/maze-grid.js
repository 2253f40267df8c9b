// What a maze holds and where its cells lie on the canvas. The brush changes this copy before Python has answered.

const LARGEST_CELL = 160;

class MazeGrid {
  constructor() { Object.assign(this, { zoom: 1, shift: [0, 0] }); }

  load(scene) {
    if (String(scene.shape) !== String(this.scene?.shape)) Object.assign(this, { zoom: 1, shift: [0, 0] });
    [this.height, this.width] = scene.shape;
    this.scene = scene;
    this.cells = new TextEncoder().encode(scene.cells);
    const cell = (row, column) => row * this.width + column;
    this.numbers = new Map(scene.numbered.map(([row, column, number, rule]) => [cell(row, column), { number, rule }]));
    this.teleports = new Map(scene.teleports.map(([row, column, toRow, toColumn, number]) => [cell(row, column), { to: cell(toRow, toColumn), number }]));
    this.repainted = [];
  }

  glyph(cell) { return String.fromCharCode(this.cells[cell]); }

  kind(cell) { return this.scene.kinds[this.glyph(cell)]; }

  get start() { return this.cells.indexOf("S".charCodeAt(0)); }

  set(cell, glyph, numbered) {
    this.cells[cell] = glyph.charCodeAt(0);
    if (numbered) this.numbers.set(cell, numbered);
    else this.numbers.delete(cell);
    this.repainted.push(cell);
  }

  fit(width, height) {
    const windy = this.scene.wind.some(Boolean) ? 18 : 0;
    const rim = this.width > 25 || this.height > 25 ? 18 : 0;  // for markers that are larger than their cells
    this.size = Math.min((width - rim) / this.width, (height - windy - rim) / this.height, LARGEST_CELL) * this.zoom;
    const spare = [width - this.size * this.width, height - windy - this.size * this.height];
    this.shift = spare.map((room, i) => Math.max(Math.min(room / 2, 0), Math.min(Math.max(-room / 2, 0), this.shift[i])));
    [this.left, this.top] = spare.map((room, i) => room / 2 + this.shift[i]);
    this.box = [width, height];
  }

  zoomAt(factor, x, y) {
    const zoom = Math.max(1, Math.min(this.zoom * factor, (this.zoom * LARGEST_CELL) / this.size)), grown = zoom / this.zoom;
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

  /** A point along a move. A teleport's bows, so that it passes beside the cells in between. */
  between(from, to, along) {
    const [[x, y], [toX, toY]] = [this.centre(from), this.centre(to)];
    const bow = this.teleports.has(from) && from !== to ? (2 * along * (1 - along) * this.size) / Math.hypot(toX - x, toY - y) : 0;
    return [x + (toX - x) * along + (toY - y) * bow, y + (toY - y) * along - (toX - x) * bow];
  }
}

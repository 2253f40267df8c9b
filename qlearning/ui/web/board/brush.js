// Pointer and keyboard input on a maze. An edit shows at once, before Python has answered.

const HOLD = 250;  // milliseconds for which a finger rests to paint up or down, where it would otherwise scroll

class Brush {
  constructor(board) {
    Object.assign(this, { board, tool: "#", strokes: 0, pointers: new Map(), cursor: null });
    const canvas = board.top;
    canvas.onpointerdown = (event) => this.press(event);
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = (event) => { this.abandon(); this.release(event); };  // the page scrolls instead
    canvas.addEventListener("touchmove", (event) => event.cancelable && this.grips(event) && event.preventDefault(), { passive: false });
    canvas.oncontextmenu = (event) => this.stroke?.touch && event.preventDefault();
    canvas.onkeydown = (event) => this.key(event);
    canvas.onblur = () => { this.cursor = null; board.invalidate(); };
    canvas.tabIndex = 0;
    Object.assign(canvas.style, { touchAction: "pan-y", cursor: "crosshair" });
    const { ".": floor, ...kinds } = board.scene.names;
    this.controls = Object.entries({ ...kinds, ".": "eraser", pan: "look" }).map(([tool, name]) => {
      const label = name[0].toUpperCase() + name.slice(1);
      const button = element("button", { value: tool, onclick: () => { this.tool = tool; board.invalidate(); } }, label);
      if (board.scene.palette.light[name]) button.prepend(element("span", { className: "swatch" }));
      return button;
    });
    this.label = "Maze. Arrow keys move, space paints, shift with an arrow paints a line.";
  }

  draw(pen) {
    const { scene, colours } = this.board;
    for (const button of this.controls) {
      button.ariaPressed = button.value === this.tool;
      button.querySelector(".swatch")?.style.setProperty("background", colours[scene.names[button.value]]);
    }
    if (this.cursor === null) return;
    const side = Math.max(this.maze.size - 3, 8);
    pen.beginPath();
    pen.rect(...this.maze.centre(this.cursor).map((at) => at - side / 2), side, side);
    strokeAs(pen, colours.ink, 2.5);
  }

  get pending() { return this.board.edits.pending; }

  get maze() { return this.board.picture; }

  get busy() { return this.stroke?.cells?.length > 0; }

  /** Show what Python has not applied yet on top of its grid. */
  update() {
    for (const edit of [...this.pending, this.stroke ?? {}]) this.show(edit);
    if (!this.pending.length) this.flush(false);
  }

  show({ tool, cells = [] }) {
    const { maze } = this;
    if (tool === "drag") {
      if (cells.length === 2 && "SG".includes(maze.glyph(cells[0])) && !"SG".includes(maze.glyph(cells[1]))) {
        maze.set(cells[1], maze.glyph(cells[0]));
        maze.set(cells[0], ".");
      }
    } else {
      for (const cell of cells) {
        if (maze.glyph(cell) === "S" || (maze.glyph(cell) === "G" && tool !== ".")) continue;
        if (tool === "S") maze.set(maze.cells.indexOf("S".charCodeAt(0)), ".");
        maze.set(cell, tool);
      }
    }
    this.board.invalidate();
  }

  queue(edit) { this.board.queue({ ...edit, shape: this.maze.scene.shape }); }

  /** Hand over what the stroke has covered so far, so that the picture follows the brush. A finger's stroke waits,
   * because it may yet turn out to be a pinch or a swipe. */
  flush(done) {
    const { stroke } = this;
    if (!stroke?.cells || stroke.tool === "drag" || (!done && (!stroke.cells.length || stroke.touch || !this.board.scene.live))) return;
    this.queue({ tool: stroke.tool, cells: stroke.cells.splice(0), stroke: stroke.id, done });
  }

  /** Whether a touch is ours, and not the page's to scroll with. */
  grips(event) {
    const { stroke } = this;
    if (!stroke || event.touches.length > 1) return Boolean(stroke);
    if (!stroke.touch) return stroke.tool === "drag" || this.maze.zoom > 1;
    return (stroke.held ??= event.timeStamp - stroke.began > HOLD);
  }

  abandon() {
    this.stroke = {};
    this.board.reload();
  }

  press(event) {
    const point = this.board.point(event), cell = this.maze.at(...point);
    this.board.top.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, point);
    if (this.pointers.size > 1) {  // a pinch: the first finger's dot was not meant
      this.abandon();
    } else if (event.button || this.tool === "pan") {
      this.stroke = {};
    } else if (cell !== null && "SG".includes(this.maze.glyph(cell)) && !(this.tool === "." && this.maze.glyph(cell) === "G")) {
      this.stroke = { tool: "drag", cells: [cell] };
    } else {
      this.stroke = { touch: event.pointerType === "touch", began: event.timeStamp, tool: this.tool, cells: [], id: ++this.strokes, last: this.maze.spot(...point) };
      this.extend(this.stroke.last);
    }
  }

  move(event) {
    const { stroke, maze } = this, before = this.pointers.get(event.pointerId), point = this.board.point(event);
    if (!stroke || !before) return;
    this.pointers.set(event.pointerId, point);
    if (stroke.tool === "drag") {
      const cell = maze.at(...point);
      if (cell !== null && cell !== stroke.cells.at(-1)) {
        stroke.cells = [stroke.cells[0], cell];
        this.board.reload();
      }
    } else if (stroke.tool) {
      const events = event.getCoalescedEvents?.() ?? [];
      for (const each of events.length ? events : [event]) this.extend(maze.spot(...this.board.point(each)));
      if (!this.pending.length) this.flush(false);
    } else {
      const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1], apart = (p) => Math.hypot(p[0] - other[0], p[1] - other[1]) || 1;
      maze.shift = maze.shift.map((at, i) => at + (point[i] - before[i]) / this.pointers.size);
      if (other) maze.zoomAt(apart(point) / apart(before), ...other);
      this.board.invalidate();
    }
  }

  /** Walk to a cell one side at a time, so that a fast stroke leaves no gap, not even a diagonal one. */
  extend([column, row]) {
    const { stroke } = this, [x0, y0] = stroke.last, cells = [];
    for (let [x, y] = stroke.last; ; ) {
      const cell = this.maze.cell([x, y]);
      if (cell !== null && cell !== stroke.latest) cells.push((stroke.latest = cell));
      if (x === column && y === row) break;
      if ((Math.abs(x - x0) + 0.5) * Math.abs(row - y0) < (Math.abs(y - y0) + 0.5) * Math.abs(column - x0)) x += Math.sign(column - x0);
      else y += Math.sign(row - y0);
    }
    stroke.last = [column, row];
    stroke.cells.push(...cells);
    if (cells.length) this.show({ tool: stroke.tool, cells });
  }

  release(event) {
    this.pointers.delete(event.pointerId);
    if (this.pointers.size) return;
    const { stroke } = this;
    if (stroke?.tool === "drag" && stroke.cells.length === 2) this.queue({ ...stroke, stroke: ++this.strokes, done: true });
    else if (stroke?.latest !== undefined) this.flush(true);
    this.stroke = null;
    this.board.invalidate();
  }

  key(event) {
    const { maze } = this, key = event.key.toLowerCase();
    const way = { arrowup: [0, -1], arrowright: [1, 0], arrowdown: [0, 1], arrowleft: [-1, 0] }[key];
    this.cursor ??= maze.cells.indexOf("S".charCodeAt(0));
    if (event.ctrlKey || event.metaKey) return;
    if (way || key === " " || key === "enter") {
      const cells = event.shiftKey || !way ? [this.cursor] : [];
      if (way) this.cursor = maze.cell([(this.cursor % maze.width) + way[0], Math.floor(this.cursor / maze.width) + way[1]]) ?? this.cursor;
      if (cells.length && this.tool !== "pan") {
        const edit = { tool: this.tool, cells: [...cells, this.cursor], stroke: ++this.strokes, done: true };
        this.show(edit);
        this.queue(edit);
      }
      maze.shift = maze.centre(this.cursor).map((at, i) => maze.shift[i] + Math.max(maze.size - at, Math.min(0, maze.box[i] - maze.size - at)));
      this.board.announce(this.cursor);
      this.board.invalidate();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}

TOOLS.brush = Brush;

// Pointer and keyboard input on a maze. An edit shows at once, before Python has answered.

const HOLD = 250;  // milliseconds for which a finger rests to paint up or down, where it would otherwise scroll
const FROM_TO = ["drag", "teleport"];  // these take two cells, where the others take all that a stroke passes

class Brush {
  constructor(board) {
    Object.assign(this, { board, bar: new BrushBar(board), pointers: new Map(), cursor: null });
    const canvas = board.top;
    canvas.onpointerdown = (event) => this.press(event);
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = (event) => { this.abandon(); this.release(event); };  // the page scrolls instead
    canvas.addEventListener("touchmove", (event) => event.cancelable && this.grips(event) && event.preventDefault(), { passive: false });
    canvas.oncontextmenu = (event) => { if (this.stroke?.touch) event.preventDefault(); };
    canvas.onkeydown = (event) => this.key(event);
    canvas.onblur = () => { this.cursor = this.anchor = null; board.invalidate(); };
    canvas.tabIndex = 0;
    canvas.style.touchAction = "pan-y";
    this.hint = element("div", { className: "hint", hidden: true }, "Drag to paint walls");
    board.stage.append(this.hint);
    this.controls = this.bar.controls;
    this.label = "Maze. Arrow keys move, space paints, shift with an arrow paints a line.";
  }

  get maze() { return this.board.picture; }

  get tool() { return this.bar.choice.tool; }

  get busy() { return this.stroke?.cells?.length > 0; }

  draw(pen) {
    const { maze, board, tool } = this, aside = maze.left > 110;
    this.bar.refresh();
    board.top.style.cursor = tool === "look" ? "grab" : "crosshair";
    this.hint.hidden = tool !== "#" || board.scene.can_undo || board.busy || Boolean(board.scene.frames);
    this.hint.classList.toggle("aside", aside);
    this.hint.style.cssText = aside ? `left: ${maze.left - 14}px; max-width: ${maze.left - 44}px` : "";
    if (this.cursor === null) return;
    const side = Math.max(maze.size - 3, 8);
    pen.beginPath();
    for (const cell of [this.cursor, this.anchor ?? this.cursor]) pen.rect(...maze.centre(cell).map((at) => at - side / 2), side, side);
    strokeAs(pen, board.colours.ink, 2.5);
  }

  /** Show what Python has not applied yet on top of its grid. */
  update() {
    const { pending } = this.board.edits;
    for (const edit of [...pending, this.stroke ?? {}]) this.show(edit);
    if (!pending.length) this.flush(false);
  }

  show({ tool, cells = [], amount, rule }) {
    const { maze } = this, [from, to] = cells, marked = (cell) => "SG".includes(maze.glyph(cell));
    if (tool === "teleport") {
      if (cells.length === 2) maze.teleports.set(from, { to, number: amount });
    } else if (tool === "drag") {
      if (cells.length === 2 && marked(from) && !marked(to)) {
        maze.set(to, maze.glyph(from));
        maze.set(from, ".");
      }
    } else {
      for (const cell of cells) {
        if (tool === "number") {
          if (maze.glyph(cell) !== "S" || rule === "pay") maze.set(cell, marked(cell) ? maze.glyph(cell) : ".", { number: amount, rule });
        } else if (!marked(cell) || (maze.glyph(cell) === "G" && tool === ".")) {
          if (tool === "S") maze.set(maze.start, ".");
          maze.set(cell, tool);
        }
      }
    }
    this.board.invalidate();
  }

  queue({ tool, amount, rule, id }, cells, done = true) {
    this.board.queue({ tool, amount, rule, cells, stroke: id ?? Math.random(), done, shape: this.maze.scene.shape });
  }

  /** Hand over what the stroke has covered so far, so that the picture follows the brush. A finger's stroke waits,
   * because it may yet turn out to be a pinch or a swipe. */
  flush(done) {
    const { stroke } = this;
    if (stroke?.latest === undefined || (!done && (!stroke.cells.length || stroke.touch || !this.board.scene.live))) return;
    this.queue(stroke, stroke.cells.splice(0), done);
  }

  /** Whether a touch is ours, and not the page's to scroll with. */
  grips(event) {
    const { stroke } = this;
    if (!stroke || event.touches.length > 1) return Boolean(stroke);
    if (!stroke.touch) return FROM_TO.includes(stroke.tool) || this.maze.zoom > 1;
    return (stroke.held ??= event.timeStamp - stroke.began > HOLD);
  }

  abandon() {
    this.stroke = {};
    this.board.reload();
  }

  press(event) {
    const { maze, tool } = this, { brush } = this.bar, point = this.board.point(event), cell = maze.at(...point);
    const glyph = cell === null ? "" : maze.glyph(cell);
    this.board.top.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, point);
    if (this.pointers.size > 1) {  // a pinch: the first finger's dot was not meant
      this.abandon();
    } else if (event.button || tool === "look" || !brush || (tool === "teleport" && cell === null)) {
      this.stroke = {};
    } else if (tool === "teleport") {
      this.stroke = { ...brush, cells: [cell] };
    } else if (glyph && "SG".includes(glyph) && tool !== "number" && !(tool === "." && (glyph === "G" || maze.numbers.has(cell) || maze.teleports.has(cell)))) {
      this.stroke = { tool: "drag", cells: [cell] };
    } else {
      this.stroke = { ...brush, touch: event.pointerType === "touch", began: event.timeStamp, cells: [], id: Math.random(), last: maze.spot(...point) };
      this.extend(this.stroke.last);
    }
  }

  move(event) {
    const { stroke, maze } = this, before = this.pointers.get(event.pointerId), point = this.board.point(event);
    if (!stroke || !before) return;
    this.pointers.set(event.pointerId, point);
    if (FROM_TO.includes(stroke.tool)) {
      const cell = maze.at(...point);
      if (cell !== null && cell !== stroke.cells.at(-1)) {
        stroke.cells = [...new Set([stroke.cells[0], cell])];
        this.board.reload();
      }
    } else if (stroke.tool) {
      const events = event.getCoalescedEvents?.() ?? [];
      for (const each of events.length ? events : [event]) this.extend(maze.spot(...this.board.point(each)));
      if (!this.board.edits.pending.length) this.flush(false);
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
    if (cells.length) this.show({ ...stroke, cells });
  }

  release(event) {
    this.pointers.delete(event.pointerId);
    if (this.pointers.size) return;
    const { stroke, maze } = this, [from, to] = stroke?.cells ?? [];
    // A click on a teleport gives it the brush's number.
    const end = to ?? (stroke?.tool === "teleport" ? maze.teleports.get(from)?.to : undefined);
    if (!FROM_TO.includes(stroke?.tool)) this.flush(true);
    else if (end !== undefined) this.queue(stroke, [from, end]);
    if (stroke && !this.bar.brush) this.bar.amount.reportValidity();
    this.stroke = null;
    this.board.invalidate();
  }

  key(event) {
    const { maze, tool } = this, { brush } = this.bar, key = event.key.toLowerCase();
    const way = { arrowup: [0, -1], arrowright: [1, 0], arrowdown: [0, 1], arrowleft: [-1, 0] }[key];
    if (event.ctrlKey || event.metaKey || !(way || key === " " || key === "enter")) return;
    event.preventDefault();
    event.stopPropagation();
    let from = (this.cursor ??= maze.start), paints = event.shiftKey || !way;
    if (way) this.cursor = maze.cell([(from % maze.width) + way[0], Math.floor(from / maze.width) + way[1]]) ?? from;
    if (tool === "teleport" && paints) {  // the first press picks where it begins
      [from, this.anchor] = [this.anchor ?? null, (this.anchor ?? null) === null ? from : null];
      paints = from !== null;
    }
    if (paints && brush && tool !== "look") {
      this.show({ ...brush, cells: [from, this.cursor] });
      this.queue(brush, [from, this.cursor]);
    }
    maze.shift = maze.centre(this.cursor).map((at, i) => maze.shift[i] + Math.max(maze.size - at, Math.min(0, maze.box[i] - maze.size - at)));
    this.board.announce(this.cursor);
    this.board.invalidate();
  }
}

TOOLS.brush = Brush;

// The board: its controls, and the loop that animates it without asking Python for anything.

class Board {
  constructor(parent, scene) {
    this.picture = new PICTURES[scene.kind]();
    Object.assign(this, { parent, scene, dirty: true });
    this.base = element("canvas", { ariaHidden: "true" });
    this.top = element("canvas", { className: "top", role: scene.editable ? "application" : "img" });
    this.tip = element("div", { className: "tip", hidden: true });
    this.spoken = element("div", { className: "spoken", ariaLive: "polite" });
    this.stage = element("div", { className: "stage" }, this.base, this.top, this.tip);
    this.legend = element("div", { className: "legend" });
    this.root = element("div", { className: `board ${scene.editable ? "editable" : ""} ${scene.compact ? "compact" : ""}` });
    this.player = new Player(this);
    if (scene.receipt) this.edits = new Edits();
    this.tools = (scene.tools ?? []).map((name) => new TOOLS[name](this));
    this.root.append(this.toolBar(scene));
    this.root.append(this.stage, this.layerBar(), this.player.root, this.spoken);
    if (this.picture.zoomAt) this.addZoom();
    this.top.addEventListener("pointermove", (event) => this.hover(event));
    this.top.addEventListener("pointerdown", (event) => this.hover(event));
    this.top.onpointerleave = (event) => { if (event.pointerType !== "touch") this.leave(); };
    this.top.addEventListener("pointercancel", () => this.leave());
    const { signal } = (this.listening = new AbortController());
    // The press that closes a menu does nothing else.
    window.addEventListener("pointerdown", (event) => {
      if (event.composedPath().includes(this.top) && document.querySelector('[data-testid="stPopoverBody"]')) event.closesMenu = true;
    }, { capture: true, signal });
    this.stage.addEventListener("pointerdown", (event) => event.closesMenu && event.stopPropagation(), true);
    document.addEventListener("pointerover", (event) => {
      const place = event.target.closest?.(".q-table tr")?.dataset.place;
      this.lit = place ? Number(place) : null;
    }, { signal });
    document.addEventListener("board-picture", (event) => event.detail(this.photograph()), { signal });
    parent.append(this.root);
    this.watcher = new ResizeObserver(() => this.invalidate());
    this.watcher.observe(this.stage);
    requestAnimationFrame((now) => this.tick(now));
  }

  toolBar(scene) {
    const controls = this.tools.flatMap((tool) => tool.controls ?? []);
    if (scene.editable) {
      this.undo = iconButton("undo", "Undo", () => this.queue({ tool: "undo" }));
      this.redo = iconButton("redo", "Redo", () => this.queue({ tool: "redo" }));
      controls.push(element("span", { className: "gap" }), this.undo, this.redo);
      this.root.addEventListener("keydown", (event) => {
        const key = event.key.toLowerCase();
        if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y") || event.target.matches("input")) return;
        event.preventDefault();
        this.queue({ tool: key === "y" || event.shiftKey ? "redo" : "undo" });
      });
    }
    return element("div", { className: "bar", role: "toolbar", ariaLabel: "Tools", hidden: !controls.length }, ...controls);
  }

  layerBar() {
    const toggle = (layer) => {
      const rival = { values: "visits", visits: "values" }[layer];
      if (!chosen.layers.delete(layer)) chosen.layers.add(layer).delete(rival);
      if (layer === "visits") chosen.layers.delete("q");
      this.invalidate();
    };
    this.layers = Object.entries(this.picture.layers ?? {})
      .map(([layer, label]) => element("button", { value: layer, onclick: () => toggle(layer) }, label));
    return element("div", { className: "bar" }, this.player.learn, ...this.layers, element("span", { className: "gap" }), this.player.note, this.legend);
  }

  addZoom() {
    const zoom = (factor, point = this.picture.box.map((side) => side / 2)) => {
      this.picture.zoomAt(factor, ...point);
      this.invalidate();
    };
    const buttons = [["plus", "Zoom in", 1.6], ["minus", "Zoom out", 1 / 1.6], ["fit", "Show the whole maze", 0]];
    this.zoom = element("div", { className: "zoom" }, ...buttons.map(([name, label, factor]) => iconButton(name, label, () => zoom(factor))));
    this.legend.before(this.zoom);
    this.top.addEventListener("wheel", (event) => {
      if (this.zoom.hidden || (this.picture.zoom === 1 && event.deltaY > 0)) return;  // let the page scroll
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), this.point(event));
    }, { passive: false });
  }

  update(scene, trigger) {
    this.edits?.acknowledge(scene, trigger);
    Object.assign(this, { scene, trigger });
    this.player.load(scene);
    this.colours = themed(scene.palette, getComputedStyle(this.root).color);
    this.stage.style.setProperty("--shape", scene.shape ? scene.shape[1] / scene.shape[0] : 1.05);
    this.stage.style.setProperty("--height", scene.height ? `${scene.height}px` : null);
    this.top.ariaLabel = this.tools.find((tool) => tool.label)?.label ?? `The ${scene.kind} and its route`;
    this.reload();
  }

  reload() {
    this.picture.load(this.scene);
    this.picture.fit(this.stage.clientWidth, this.stage.clientHeight);
    for (const tool of this.tools) tool.update?.(this.scene);
    this.invalidate();
  }

  /** Whether the picture is ahead of the result that is drawn on it. */
  get busy() { return this.tools.some((tool) => tool.busy) || (this.scene.editable && this.edits.pending.length > 0); }

  queue(edit) {
    this.invalidate();
    if (this.undo) this.undo.disabled = this.redo.disabled = false;  // only Python can tell, and the next click may come first
    return this.edits.queue(edit);
  }

  invalidate() { this.dirty = true; }

  point(event) {
    const box = this.top.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  announce(place) { this.spoken.textContent = this.picture.describe(place, this.view); }

  hover(event) {
    const [x, y] = this.point(event), place = this.picture.at(x, y), pressed = event.type === "pointerdown";
    if (place !== null && (pressed || place !== this.pointed)) document.dispatchEvent(new CustomEvent("board-point", { detail: { place, pressed } }));
    if (place !== this.pointed) this.lightRow(place);
    this.pointed = place;
    this.tip.hidden = place === null || this.busy;
    if (this.tip.hidden) return;
    this.tip.textContent = this.picture.describe(place, this.view);
    const [width, height] = [this.tip.offsetWidth, this.tip.offsetHeight];
    this.tip.style.left = `${Math.max(0, x + width + 18 > this.stage.clientWidth ? x - width - 12 : x + 16)}px`;
    this.tip.style.top = `${Math.max(0, Math.min(y + 12, this.stage.clientHeight - height))}px`;
  }

  leave() {
    this.tip.hidden = true;
    this.lightRow((this.pointed = null));
  }

  /** Light a place's row in the Q-table, and bring it into the table's view without moving the page. */
  lightRow(place) {
    document.querySelector(".q-table tr.pointed")?.classList.remove("pointed");
    const row = document.querySelector(`.q-table tr[data-place="${place}"]`), table = row?.closest(".q-table");
    row?.classList.add("pointed");
    table?.scrollTo(table.scrollLeft, Math.max(row.offsetTop + row.offsetHeight - table.clientHeight, Math.min(table.scrollTop, row.offsetTop - row.offsetHeight)));
  }

  /** The moment's own view, or else the result's. */
  get view() { return this.player.moment?.view ?? this.scene.view; }

  tick(now) {
    if (!this.root.isConnected) return this.close();
    requestAnimationFrame((next) => this.tick(next));
    if (this.player.tick(now) || this.dirty) this.redraw();
    this.drawOnTop();
  }

  pen(canvas) {
    const ratio = devicePixelRatio, [width, height] = this.box.map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d");
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, ...this.box);
    pen.family = this.family;
    return pen;
  }

  redraw() {
    const { scene, view, colours } = this, frame = view !== scene.view, stale = Boolean(this.busy);
    this.dirty = false;
    this.box = [this.stage.clientWidth, this.stage.clientHeight];
    this.family = getComputedStyle(this.root).fontFamily;
    this.picture.fit(...this.box);
    const lines = stale ? [] : frame ? [{ states: this.player.moment.route ?? [], colour: "route", dash: "solid" }] : scene.lines;
    const layers = new Set([...chosen.layers].map((layer) => (layer === "visits" && (frame || !scene.visits) ? "values" : layer)));
    this.contents = { colours, view, layers, lines, marks: stale || (frame && scene.walks) ? [] : scene.marks, stale };
    this.picture.draw(this.pen(this.base), this.contents);
    this.refreshControls(lines, layers);
    if (scene.has_more && this.picture.size >= 9 && !stale && this.asked !== scene) {
      this.asked = scene;
      this.trigger("zoomed", { at: performance.now() });
    }
    for (const tool of this.tools) tool.draw?.(this.base.getContext("2d"));
    this.drawn = null;
    if (!this.tip.hidden && this.pointed !== null) this.tip.textContent = this.picture.describe(this.pointed, view);
    // For assistive tools and tests: what is on the canvas.
    const { left, top, size } = this.picture;
    Object.assign(this.top.dataset, { route: lines[0]?.states.slice(0, 2000) ?? "", settled: !stale, frame: [left, top, size] });
  }

  /** The whole picture with the layers that are shown, on white, as a PNG's address. */
  photograph() {
    const [rows, columns] = this.scene.shape ?? [3, 4], side = Math.min(800 / Math.max(rows, columns), 160);
    const box = this.scene.shape ? [Math.max(columns * side, 40), Math.max(rows * side, 40) + 18 * Boolean(this.scene.wind?.length)] : [800, 600];
    const canvas = element("canvas", { width: 2 * box[0], height: 2 * box[1] }), pen = canvas.getContext("2d"), picture = new PICTURES[this.scene.kind]();
    Object.assign(pen, { family: this.family, fillStyle: "#fff" }).scale(2, 2);
    pen.fillRect(0, 0, ...box);
    picture.load(this.scene);
    picture.fit(...box);
    picture.draw(pen, { ...this.contents, colours: this.scene.palette.light });
    return canvas.toDataURL();
  }

  /** The agent, the places whose values it has just changed, and the place whose row is pointed at. */
  drawOnTop() {
    const { picture, colours, scene, player } = this;
    const agent = scene.agent !== undefined ? picture.centre(scene.agent) : this.busy ? null : player.agent(picture);
    if (this.drawn === (this.drawn = `${agent} ${this.lit}`)) return;
    const pen = this.pen(this.top), radius = Math.max(9, picture.size * 0.48 || picture.radius * 1.1);
    const ring = (place, ...style) => picture.centre(place) && disc(pen, ...picture.centre(place), radius, ...style);
    for (const place of player.moment.lit ?? []) ring(place, `${colours.goal}40`, colours.goal, 4);
    if (Number.isInteger(this.lit)) ring(this.lit, `${colours.route}44`, colours.ink, 3);
    this.top.dataset.lit = this.lit ?? "";
    if (agent) picture.drawAgent(pen, colours, agent);
  }

  refreshControls(lines, layers) {
    const { scene, colours } = this;
    if (this.zoom) this.zoom.hidden = this.picture.size / this.picture.zoom >= 30;
    if (this.undo) [this.undo.disabled, this.redo.disabled] = [!scene.can_undo && !this.busy, !scene.can_redo && !this.busy];
    for (const button of this.layers) {
      button.ariaPressed = layers.has(button.value);
      button.hidden = !scene.editable && !(button.value === "visits" ? scene.visits : scene.view);
      button.disabled = button.value === "q" && (!scene.q || this.picture.size < 30);
      button.title = button.disabled && scene.q ? "Zoom in, or point at a cell" : "";
    }
    const scale = layers.has("visits") ? scene.visits?.legend : (layers.has("values") || !this.layers.length) && scene.legend;
    const parts = [];
    if (scale) {
      const stops = scale === scene.legend ? colours.heat : colours.visits;
      parts.push(element("span", {}, `${scale.title}: ${scale.low}`, element("span", { className: "ramp", style: `background: linear-gradient(90deg, ${stops})` }), scale.high));
    }
    for (const line of lines.length > 1 || !scene.walks ? lines.slice(scene.editable ? 1 : 0).filter((each) => each.label) : []) {
      const style = `border-color: ${colours[line.colour] ?? line.colour}; border-top-style: ${{ solid: "solid", dot: "dotted" }[line.dash] ?? "dashed"}`;
      parts.push(element("span", {}, element("span", { className: "key", style }), line.label));
    }
    if (lines[0]?.cycle) parts.push(element("span", {}, element("span", { className: "key", style: `border-color: ${colours.route}` }), lines[0].cycle > 1 ? `A cycle of ${lines[0].cycle} moves` : "It stays put"));
    if (scene.marks.length) parts.push(element("span", {}, element("span", { className: "ring", style: `border-color: ${colours.mark}` }), scene.marked));
    if (scene.note) parts.push(element("span", {}, scene.note));
    this.legend.replaceChildren(...parts);
    this.legend.hidden = !this.player.note.hidden;
  }

  close() {
    this.edits?.close();
    this.listening.abort();
    for (const tool of this.tools) tool.close?.();
    this.watcher.disconnect();
    this.player.moveCurveCursor();
    this.root.remove();
    delete this.parent.board;
  }
}

// A board lives as long as its place on the page. Streamlit may call this after the page was left, and it would
// run a returned clean-up whenever a newer scene overtakes this one, which would drop unsent strokes.
export default function ({ data, parentElement, setTriggerValue }) {
  if (parentElement.isConnected) (parentElement.board ??= new Board(parentElement, data)).update(data, setTriggerValue);
}

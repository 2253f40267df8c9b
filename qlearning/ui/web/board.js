// The board: its controls, and the loop that animates it without asking Python for anything.

class Board {
  constructor(parent, scene) {
    this.picture = new PICTURES[scene.kind]();
    Object.assign(this, { parent, scene, time: 0, playing: !matchMedia("(prefers-reduced-motion: reduce)").matches, dirty: true });
    this.base = element("canvas", { ariaHidden: "true" });
    this.top = element("canvas", { className: "top", role: scene.editable ? "application" : "img" });
    this.tip = element("div", { className: "tip", hidden: true });
    this.spoken = element("div", { className: "spoken", ariaLive: "polite" });
    this.stage = element("div", { className: "stage" }, this.base, this.top, this.tip);
    this.legend = element("div", { className: "legend" });
    this.root = element("div", { className: `board ${scene.editable ? "editable" : ""} ${scene.compact ? "compact" : ""}` });
    if (scene.receipt) this.edits = new Edits();
    this.tools = (scene.tools ?? []).map((name) => new TOOLS[name](this));
    this.root.append(this.toolBar(scene));
    this.root.append(this.stage, this.layerBar(scene), this.playerBar(), this.spoken);
    if (this.picture.zoomAt) this.addZoom();
    this.top.addEventListener("pointermove", (event) => this.hover(event));
    this.top.addEventListener("pointerdown", (event) => this.hover(event));
    this.top.onpointerleave = (event) => { if (event.pointerType !== "touch") this.leave(); };
    this.top.addEventListener("pointercancel", () => this.leave());
    // The press that closes a menu does nothing else.
    window.addEventListener("pointerdown", (this.guard = (event) => {
      if (event.composedPath().includes(this.top) && document.querySelector('[data-testid="stPopoverBody"]')) event.closesMenu = true;
    }), true);
    this.stage.addEventListener("pointerdown", (event) => event.closesMenu && event.stopPropagation(), true);
    document.addEventListener("pointerover", (this.overRow = (event) => {
      const place = event.target.closest?.(".q-table tr")?.dataset.place;
      this.lit = place ? Number(place) : null;
    }));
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

  layerBar(scene) {
    const toggle = (layer) => {
      const rival = { values: "visits", visits: "values" }[layer];
      if (!chosen.layers.delete(layer)) chosen.layers.add(layer).delete(rival);
      if (layer === "visits") chosen.layers.delete("q");
      this.invalidate();
    };
    this.layers = Object.entries(this.picture.layers ?? {})
      .map(([layer, label]) => element("button", { value: layer, onclick: () => toggle(layer) }, label));
    return element("div", { className: "bar" }, ...this.layers, element("span", { className: "gap" }), this.legend);
  }

  playerBar() {
    this.play = iconButton("pause", "Pause", () => {
      this.playing = !this.playing;
      if (this.time >= this.length) this.time = 0;
    });
    const seek = () => Object.assign(this, { time: Number(this.scrub.value), playing: false });
    this.scrub = element("input", { type: "range", className: "scrub", min: 0, step: 1, ariaLabel: "Position", oninput: seek });
    this.moment = element("span", { className: "moment" });
    const speeds = [0.25, 0.5, 1, 2, 4].map((speed) => element("option", { value: speed, selected: speed === chosen.speed }, `${speed}×`));
    const speed = element("select", { ariaLabel: "Speed", onchange: () => { chosen.speed = Number(speed.value); } }, ...speeds);
    this.learn = element("button", { onclick: () => this.trigger("timeline", { on: !this.scene.frames, at: performance.now() }) }, "Watch it learn");
    const by = (steps) => () => Object.assign(this, { time: Math.max(0, Math.min(this.step + steps, this.length)), playing: false });
    this.steppers = [iconButton("back", "Step back", by(-1)), iconButton("on", "Step on", by(1))];
    this.player = element("div", { className: "bar" }, this.play, ...this.steppers, this.scrub, this.moment, speed, this.learn);
    return this.player;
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
    const route = scene.story ?? String(scene.lines[0]?.states) + scene.frames?.length;
    if (route !== this.route) Object.assign(this, { time: 0, playing: this.playing || Boolean(scene.story) });
    this.frame = null;
    if (scene.frames && !this.scene.frames) this.playing = true;
    this.edits?.acknowledge(scene, trigger);
    Object.assign(this, { scene, trigger, route });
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

  announce(place) { this.spoken.textContent = this.picture.describe(place, this.frame ?? this.scene.view); }

  hover(event) {
    const [x, y] = this.point(event), place = this.picture.at(x, y), pressed = event.type === "pointerdown";
    if (place !== null && (pressed || place !== this.pointed)) document.dispatchEvent(new CustomEvent("board-point", { detail: { place, pressed } }));
    if (place !== this.pointed) this.lightRow(place);
    this.pointed = place;
    this.tip.hidden = place === null || this.busy;
    if (this.tip.hidden) return;
    this.tip.textContent = this.picture.describe(place, this.frame ?? this.scene.view);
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

  get walk() { return this.busy || !this.scene.walks ? [] : this.scene.lines[0]?.states ?? []; }

  get length() { return Math.max((this.scene.frames ?? this.walk).length - 1, 0); }

  tick(now) {
    if (!this.root.isConnected) return this.close();
    requestAnimationFrame((next) => this.tick(next));
    const { frames } = this.scene, pace = frames ? Math.max(4, this.length / 14) : Math.max(3, this.length / 8);
    if (this.playing) this.time += (Math.min(now - (this.then ?? now), 100) / 1000) * pace * chosen.speed;
    if (frames && this.time >= this.length) Object.assign(this, { time: this.length, playing: false });
    const cycle = !frames && this.length && this.scene.lines[0].cycle;
    if (cycle && this.time > this.length) this.time -= cycle;
    if (this.time > this.length + pace * 1.2) this.time = 0;  // after a rest at the end
    this.then = now;
    const step = Math.min(Math.floor(this.time), this.length), frame = frames?.[step];
    if (frame !== this.frame) {
      Object.assign(this, { frame, dirty: true });
      if (frame) document.dispatchEvent(new CustomEvent("board-frame", { detail: { index: step } }));
    }
    this.step = step;
    const status = [step, this.length, this.playing].join();
    if (this.dirty || status !== this.status) this.refreshPlayer(step);
    this.status = status;
    if (this.dirty) this.redraw();
    this.drawAgent(step);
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
    const { scene, frame, colours } = this, stale = Boolean(this.busy);
    this.dirty = false;
    this.box = [this.stage.clientWidth, this.stage.clientHeight];
    this.family = getComputedStyle(this.root).fontFamily;
    this.picture.fit(...this.box);
    const lines = stale ? [] : frame ? [{ states: frame.route ?? [], colour: "route", dash: "solid" }] : scene.lines;
    const layers = new Set([...chosen.layers].map((layer) => (layer === "visits" && (frame || !scene.visits) ? "values" : layer)));
    this.picture.draw(this.pen(this.base), { colours, view: frame ?? scene.view, layers, lines, marks: stale || (frame && !scene.story) ? [] : scene.marks, stale });
    this.refreshControls(lines, layers);
    for (const tool of this.tools) tool.draw?.(this.base.getContext("2d"));
    this.drawn = null;
    // For assistive tools and tests: what is on the canvas.
    const { left, top, size } = this.picture;
    Object.assign(this.top.dataset, { route: lines[0]?.states.slice(0, 2000) ?? "", settled: !stale, frame: [left, top, size] });
  }

  drawAgent(step) {
    const { walk, picture, colours, scene } = this;
    const moving = !scene.frames && walk.length && step < this.length;
    const place = scene.agent !== undefined ? picture.centre(scene.agent) : scene.frames || !walk.length ? null
      : moving ? picture.between(walk[step], walk[step + 1], this.time - step) : picture.centre(walk[step]);
    if (this.drawn === (this.drawn = `${place} ${this.lit}`)) return;
    const pen = this.pen(this.top);
    const lit = Number.isInteger(this.lit) && picture.centre(this.lit);
    if (lit) disc(pen, ...lit, Math.max(9, picture.size * 0.48 || picture.radius * 1.3 || 20), `${colours.route}44`, colours.ink, 3);
    this.top.dataset.lit = lit ? this.lit : "";
    if (place) picture.drawAgent(pen, colours, place);
  }

  refreshPlayer(step) {
    const { scene, frame } = this, label = this.playing ? "Pause" : "Play";
    this.player.hidden = !scene.walks && !scene.frames;
    for (const button of this.steppers) button.hidden = !scene.frames;
    if (this.play.title !== label) Object.assign(this.play, { innerHTML: icon(label.toLowerCase()), title: label, ariaLabel: label });
    Object.assign(this.scrub, { max: this.length, value: step, disabled: !this.length });
    this.moment.textContent = frame ? frame.label : this.length ? `Move ${step} of ${this.length}` : "";
    Object.assign(this.learn, { ariaPressed: Boolean(scene.frames), disabled: !scene.can_replay, hidden: scene.frames && !scene.can_replay });
    this.moveCurveCursor(frame?.at);
  }

  moveCurveCursor(episode) {
    const chart = document.querySelector(".st-key-curves .js-plotly-plot"), axis = chart?._fullLayout?.xaxis;
    if (episode === undefined || !axis) return this.curveCursor?.remove();
    this.curveCursor ??= element("div", { className: "curve-cursor" });
    if (this.curveCursor.parentNode !== chart) chart.append(this.curveCursor);
    this.curveCursor.style.left = `${axis._offset + axis.l2p(episode)}px`;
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
  }

  close() {
    this.edits?.close();
    document.removeEventListener("pointerover", this.overRow);
    window.removeEventListener("pointerdown", this.guard, true);
    for (const tool of this.tools) tool.close?.();
    this.watcher.disconnect();
    this.curveCursor?.remove();
    this.root.remove();
    delete this.parent.board;
  }
}

// A board lives as long as its place on the page. Streamlit may call this after the page was left, and it would
// run a returned clean-up whenever a newer scene overtakes this one, which would drop unsent strokes.
export default function ({ data, parentElement, setTriggerValue }) {
  if (parentElement.isConnected) (parentElement.board ??= new Board(parentElement, data)).update(data, setTriggerValue);
}

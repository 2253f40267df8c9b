// Editing a graph on its drawing, by mouse or finger. Nodes go by their names, which outlast their numbers.

const DOUBLE_PRESS = 450;  // milliseconds

class GraphPen {
  label = "Graph. Drag a node onto another to join them, or to move it. Click a number to change it. The table beside it takes a keyboard.";

  constructor(board) {
    // `chosen` is {node} or {from, to}, and `asking` what the field is open for.
    Object.assign(this, { board, chosen: null, drag: null, asking: null, lastTap: null });
    const button = (label, onclick) => element("button", { onclick }, label), canvas = board.top;
    this.add = button("Add node", () => this.addNode(this.picture.share(this.emptiestPoint())));
    this.tidy = button("Tidy", () => this.queue({ tool: "tidy" }));
    this.nodeButtons = {
      start: button("Start", () => this.queue({ tool: "start", ...this.chosen })),
      goal: button("Goal", () => this.queue({ tool: "goal", ...this.chosen, on: !this.named(this.chosen.node).goal })),
      rename: button("Rename", () => this.askName()),
    };
    this.remove = button("Delete", () => this.removeChosen());
    this.remove.onpointerdown = (event) => event.preventDefault();  // or the field would take it for leaving
    this.hint = element("span", { className: "how" });
    this.controls = [this.add, this.tidy, ...Object.values(this.nodeButtons), this.remove, this.hint];
    this.field = element("input", { className: "field", hidden: true, autocomplete: "off", autocapitalize: "off", onblur: () => this.answer() });
    this.field.onkeydown = (event) => this.fieldKey(event);
    this.field.oninput = () => { this.touched = true; };
    board.stage.append(this.field);
    Object.assign(canvas, { tabIndex: 0, onkeydown: (event) => this.key(event) }).classList.add("pen");
    canvas.onpointerdown = (event) => this.press(event);
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = () => this.endDrag();
    canvas.onclick = (event) => this.tap(event);
    // A finger on a node drags it, and anywhere else scrolls the page.
    canvas.addEventListener("touchmove", (event) => this.drag && event.cancelable && event.preventDefault(), { passive: false });
  }

  get picture() { return this.board.picture; }

  named(name) { return [...this.picture.nodes.values()].find((node) => node.name === name); }

  nodeAt(event) { return this.picture.nodes.get(this.picture.at(...this.board.point(event), event.pointerType === "touch" ? 12 : 4)); }

  edgeAt(event) { return this.picture.edgeAt(this.board.point(event), event.pointerType === "touch" ? 18 : 8); }

  queue(edit) {
    this.board.tip.hidden = true;
    this.board.queue(edit);
    this.board.reload();
  }

  /** Show what Python has yet to acknowledge on top of its scene. */
  update(scene) {
    const { picture } = this, { nodes, edges } = picture;
    for (const edit of this.board.edits.pending) {
      const node = this.named(edit.node), [from, to] = [edit.from, edit.target].map((name) => this.named(name)?.id);
      if (edit.tool === "add") {
        const id = Math.max(...nodes.keys()) + 1;
        nodes.set(id, { id, name: edit.node, label: edit.node, at: edit.at });
      } else if (edit.tool === "weigh" && from !== undefined && to !== undefined) {
        for (const [a, b] of edit.both || scene.undirected ? [[from, to], [to, from]] : [[from, to]]) {
          if (edit.text) edges.set(`${a} ${b}`, { from: a, to: b, label: edit.text, exact: edit.text });
          else edges.delete(`${a} ${b}`);
        }
      } else if (node && edit.tool === "delete") {
        nodes.delete(node.id);
        for (const [key, edge] of edges) if (edge.from === node.id || edge.to === node.id) edges.delete(key);
      } else if (node) {
        Object.assign(node, { move: { at: edit.at }, goal: { goal: edit.on }, rename: { name: edit.text, label: edit.text } }[edit.tool]);
      }
    }
    picture.fit(...picture.box);
    const { node, from, to } = this.chosen ?? {};
    if (![node, from, to].every((name) => name === undefined || this.named(name))) this.chosen = null;
  }

  press(event) {
    const node = this.nodeAt(event), point = this.board.point(event);
    this.dragged = false;
    this.drag = node && event.isPrimary && !event.button && this.board.scene.whole ? { node: node.name, began: point } : null;
    if (this.drag) this.board.top.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { drag, board } = this, point = board.point(event);
    if (!drag) board.top.style.cursor = this.nodeAt(event) ? "grab" : this.edgeAt(event) ? "pointer" : "default";
    if (!drag || (!this.dragged && apart(point, drag.began) < 7)) return;
    const over = this.nodeAt(event)?.name;
    Object.assign(drag, { point, onto: over === drag.node ? undefined : over });
    this.dragged = board.tip.hidden = true;
    board.invalidate();
  }

  release() {
    const { node, point, onto } = this.drag ?? {};
    this.endDrag();
    if (!point || !this.named(node)) return;
    if (onto === undefined) return this.queue({ tool: "move", node, at: this.picture.share(point) });
    const edge = () => this.picture.edge(this.named(node).id, this.named(onto).id);
    if (!edge()) this.queue({ tool: "weigh", from: node, target: onto, text: "1" });
    this.askNumber(edge(), false);
  }

  endDrag() {
    this.drag = null;
    this.board.invalidate();
  }

  tap(event) {
    if (this.dragged) return;
    const point = this.board.point(event), node = this.nodeAt(event), edge = !node && this.edgeAt(event), last = this.lastTap;
    const again = last && event.timeStamp - last.time < DOUBLE_PRESS && apart(point, last.point) < 20;
    this.lastTap = again ? null : { point, time: event.timeStamp };
    this.chosen = node ? { node: node.name } : null;
    if (edge) this.askNumber(edge, Boolean(this.picture.twin(edge)));
    else if (again && node) this.askName();
    else if (again && this.board.scene.whole) this.addNode(this.picture.share(point));
    this.board.invalidate();
  }

  key(event) {
    if (event.key === "Delete" || event.key === "Backspace") this.removeChosen();
    else if (event.key === "Escape") this.chosen = null;
    else if (this.chosen?.node && (event.key === "Enter" || event.key === "F2")) this.askName();
    else return;
    event.preventDefault();
    this.board.invalidate();
  }

  addNode(at) {
    const node = this.board.scene.spare_names.find((name) => !this.named(name));
    if (node) this.queue({ tool: "add", node, at });
  }

  emptiestPoint() {
    const { box, nodes } = this.picture, points = samples(8, 0.15, 0.85).flatMap((x) => samples(4, 0.2, 0.8).map((y) => [x * box[0], y * box[1]]));
    const room = (point) => Math.min(...[...nodes.values()].map(({ x, y }) => apart([x, y], point)));
    return points.reduce((best, point) => (room(point) > room(best) ? point : best));
  }

  removeChosen() {
    const { node, from, to, both } = this.chosen ?? {};
    Object.assign(this, { chosen: null, asking: null }).field.hidden = true;
    if (node !== undefined && this.picture.nodes.size > 1) this.queue({ tool: "delete", node });
    else if (from !== undefined) this.queue({ tool: "weigh", from, target: to, both, text: "" });
    this.board.top.focus({ preventScroll: true });
  }

  askNumber(edge, both) {
    const [from, to] = [edge.from, edge.to].map((id) => this.picture.nodes.get(id).name);
    this.chosen = { from, to, both };
    const spot = edge.spot ?? this.picture.between(edge.from, edge.to, 0.5);
    this.ask(`${from} ${both ? "↔" : "→"} ${to}`, edge.exact, spot, { tool: "weigh", from, target: to, both });
  }

  askName() {
    const { name, x, y } = this.named(this.chosen.node);
    this.ask(`The name of ${name}`, name, [x, y], { tool: "rename", node: name });
  }

  ask(ariaLabel, value, [x, y], edit) {
    this.answer();
    Object.assign(this, { asking: { edit, value }, touched: false }).board.tip.hidden = true;
    Object.assign(this.field, { ariaLabel, value, hidden: false }).style.cssText = `left: ${Math.max(42, Math.min(x, this.picture.box[0] - 42))}px; top: ${y}px`;
    this.field.focus({ preventScroll: true });
    this.field.select();
    this.board.invalidate();
  }

  answer() {
    const { asking } = this, text = this.field.value.trim();
    if (!asking) return;
    Object.assign(this, { asking: null }).field.hidden = true;
    if (text !== asking.value) this.queue({ ...asking.edit, text });
    this.board.invalidate();
  }

  fieldKey(event) {
    event.stopPropagation();  // Streamlit has shortcuts on plain letters
    if (event.isComposing) return;
    if (event.key === "Delete" && !this.touched && this.chosen?.from !== undefined) return this.removeChosen();
    if (event.key === "Escape") this.field.value = this.asking.value;
    if (event.key !== "Escape" && event.key !== "Enter") return;
    this.chosen = null;
    this.board.top.focus({ preventScroll: true });
  }

  draw(pen) {
    const { picture, drag, chosen, board: { colours, scene, top } } = this, node = this.named(chosen?.node);
    if (node) disc(pen, node.x, node.y, node.radius + 5, null, colours.best, 3);
    if (chosen?.from !== undefined) {
      const [from, to] = [chosen.from, chosen.to].map((name) => this.named(name).id);
      if (picture.edge(from, to)) picture.drawEdge(pen, from, to, `${colours.best}88`, 5, { tail: chosen.both });
    }
    if (drag?.point && this.named(drag.node)) this.drawDrag(pen, colours);
    for (const button of [this.add, this.tidy]) button.hidden = Boolean(chosen) || !scene.whole;
    for (const button of Object.values(this.nodeButtons)) button.hidden = !node;
    for (const role of ["start", "goal"]) this.nodeButtons[role].ariaPressed = Boolean(node?.[role]);
    Object.assign(this.tidy, { disabled: !scene.placed, title: "Let the nodes arrange themselves" });
    this.remove.hidden = !chosen;
    this.hint.textContent = chosen ? "" : `${scene.whole ? "Drag a node onto another to join them. " : ""}Click a number to change it.`;
    // For tests: where things are.
    const name = (id) => picture.nodes.get(id).name;
    top.dataset.spots = JSON.stringify(Object.fromEntries([
      ...[...picture.nodes.values()].map(({ name, x, y }) => [name, [x, y]]),
      ...picture.drawn.map(({ from, to, spot }) => [`${name(from)} → ${name(to)}`, spot]),
    ]));
  }

  /** Over another node it is an edge to come, and anywhere else the node's new place. */
  drawDrag(pen, colours) {
    const { node, point, onto } = this.drag, source = this.named(node), target = this.named(onto);
    if (target) {
      this.picture.drawEdge(pen, source.id, target.id, colours.best, 3);
      disc(pen, target.x, target.y, target.radius + 5, null, colours.best, 3);
    } else {
      pen.beginPath();
      for (const end of [[source.x, source.y], point]) pen.lineTo(...end);
      strokeAs(pen, colours.best, 2, "dash");
      disc(pen, ...point, source.radius, `${colours.floor}cc`, colours.best, 2);
      write(pen, source.label, ...point, 14, colours.ink, { weight: 700, room: 2 * source.radius - 3 });
    }
  }
}

TOOLS.pen = GraphPen;

// A table to type in: a graph's matrix, an edge list or an MDP's rows.
// One input lies over the chosen cell and never leaves the page, so no answer from Python can take a keystroke.

const WAYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-8, 0], PageDown: [8, 0] };
const within = (value, low, high) => Math.max(low, Math.min(value, high));
const span = (a, b) => Array.from({ length: Math.abs(a - b) + 1 }, (_, i) => Math.min(a, b) + i);

/** A matrix has 1,600 cells, so only those that change are touched. */
function fill(cell, text, shown, look) {
  if (cell.shown !== shown) Object.assign(cell, { shown, textContent: shown, title: [text, shown].find((each) => each.length > 12) ?? "" });
  if (cell.look !== look) Object.assign(cell, { look, className: look });
}

/** Give a parent so many children, keeping those that it has. */
function keepChildren(parent, count, make) {
  const children = (parent.kept ??= []);
  while (children.length > count) children.pop().remove();
  while (children.length < count) children.push(parent.appendChild(make()));
  return children.slice();
}

class Sheet {
  constructor(parent) {
    // `cursor` is the chosen cell, `corner` the far end of a chosen block, and `margin` where a run of Tabs began.
    Object.assign(this, { parent, cursor: [0, 0], corner: null, margin: null, typing: false, edits: new Edits() });
    this.head = element("tr");
    this.body = element("tbody");
    this.input = element("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "enter" });
    this.table = element("table", {}, element("thead", {}, this.head), this.body);
    this.frame = element("div", { className: "frame" }, this.table, this.input);
    this.root = element("div", { className: "sheet" }, this.frame, this.footer());
    this.listen();
    parent.append(this.root);
    new ResizeObserver(() => (this.root.isConnected ? this.placeInput() : this.edits.close())).observe(this.table);
  }

  footer() {
    const turn = (label, text, first) => element("button", { ariaLabel: label, title: label, onclick: () => this.turn(first()) }, text);
    this.pages = [
      turn("First rows", "«", () => 0), turn("Earlier rows", "‹", () => this.first - this.data.page),
      turn("Later rows", "›", () => this.first + this.data.page), turn("Last rows", "»", () => this.count),
    ];
    this.hint = element("span", { className: "hint" });
    return element("div", { className: "bar" }, this.hint, ...this.pages);
  }

  listen() {
    const { input, body } = this;
    input.onkeydown = (event) => this.key(event);
    input.onkeyup = input.onkeypress = (event) => event.stopPropagation();  // Streamlit has shortcuts on plain letters
    input.oninput = () => { this.typing ||= true; };
    input.ondblclick = () => this.editInPlace();
    input.onfocus = () => this.typing || input.select();
    input.onblur = () => this.commit();
    input.onpaste = (event) => this.paste(event);
    input.oncopy = input.oncut = (event) => this.copy(event);
    input.onmousedown = (event) => {
      if (this.typing) return;
      event.preventDefault();
      this.choose(this.cursor);
    };
    // A finger's tap makes mouse events too, and its swipe does not.
    body.onmousedown = (event) => {
      const cell = this.cellOf(event.target);
      if (!cell || event.button) return;
      event.preventDefault();
      this.margin = null;
      this.choose(cell, event.shiftKey);
    };
    body.onmouseover = (event) => {
      const cell = this.cellOf(event.target);
      if (cell && event.buttons === 1 && input.matches(":focus")) this.choose(cell, true);
    };
    body.onclick = ({ target, detail }) => {
      if (target.localName !== "button" || detail > 1) return;  // a second click would land on the row that moved up
      this.queue({ tool: target.value, row: this.first + target.closest("tr").sectionRowIndex });
    };
  }

  cellOf(target) {
    return target.classList.contains("cell") ? [this.first + target.parentNode.sectionRowIndex, target.cellIndex] : null;
  }

  update(data, trigger) {
    if (data.name !== this.data?.name) Object.assign(this, { cursor: [0, Number(data.square)], corner: null, typing: false });
    Object.assign(this, { data, names: data.shown_as.map((names) => new Map(Object.entries(names))) });
    this.edits.acknowledge(data, trigger);
    this.show();
  }

  queue(edit) {
    this.edits.queue({ ...edit, sheet: this.data.name });
    this.show();
  }

  turn(first) {
    this.queue({ tool: "turn", row: within(first, 0, Math.max(this.count + 1 - this.data.page, 0)) });
    this.frame.scrollTop = first < this.count ? 0 : this.frame.scrollHeight;
  }

  /** Python's rows, with the edits that it has yet to acknowledge on top. */
  replay() {
    const { data } = this;
    Object.assign(this, { rows: [], first: data.first, count: data.count });
    data.rows.forEach((cells, at) => { this.rows[data.first + at] = [...cells]; });
    for (const { tool, row, column, block } of this.edits.pending.filter((edit) => edit.sheet === data.name)) {
      if (tool === "turn") this.first = row;
      if (tool === "inserted") this.rows.splice(row + 1, 0, []);
      if (tool === "without") this.rows.splice(row, 1);
      this.count += { inserted: 1, without: -1 }[tool] ?? 0;
      block?.forEach((cells, down) => cells.forEach((text, across) => {
        (this.rows[row + down] ??= [])[column + across] = text;
        if (text) this.count = Math.max(this.count, row + down + 1);
      }));
    }
  }

  text([row, column]) { return this.rows[row]?.[column] ?? ""; }

  /** A name may be shown cut short, or in words. */
  shown(column, text) { return this.names[column]?.get(text) ?? text; }

  get chosen() { return [0, 1].map((axis) => span(this.cursor[axis], (this.corner ?? this.cursor)[axis])); }

  show() {
    this.replay();
    const { data, first, count } = this, width = data.headings.length, last = Math.min(first + data.page - 1, count);
    const marks = new Map(data.marks.map(([row, column, mark]) => [row * width + column, mark])), [rows, columns] = this.chosen;
    if (this.corner) for (const row of rows) for (const column of columns) marks.set(row * width + column, "picked");
    if (!this.typing) this.cursor = [within(this.cursor[0], first, last), Math.min(this.cursor[1], width - 1)];
    this.root.className = `sheet ${data.name}`;
    Object.assign(this.table, { ariaLabel: data.label }).dataset.settled = !this.edits.pending.length;
    keepChildren(this.head, width + 1, () => element("th", { scope: "col" })).forEach((cell, column) => {
      const text = data.headings[column] ?? "";
      fill(cell, text, this.shown(0, text), column < data.words ? "word" : "");
    });
    keepChildren(this.body, last - first + 1, () => element("tr")).forEach((line, at) => {
      const row = first + at, cells = keepChildren(line, width + 1, () => element("td"));
      line.classList.toggle("spare", row === count);
      this.showButtons(cells.pop(), row);
      cells.forEach((cell, column) => {
        const text = this.rows[row]?.[column] ?? "", mark = marks.get(row * width + column), look = column < data.words ? "cell word" : "cell";
        fill(cell, text, this.shown(column, text), mark ? `${look} ${mark}` : look);
      });
    });
    this.body.lastChild.firstChild.dataset.invite = data.invite;
    this.showFooter(last);
    this.placeInput();
  }

  showButtons(cell, row) {
    const tools = row < this.count ? Object.entries(this.data.tools) : [], className = `tools ${tools.map(([tool]) => tool).join(" ")}`;
    if (cell.className === className) return;
    cell.className = className;
    cell.replaceChildren(...tools.map(([value, label]) => element("button", { value, title: label, ariaLabel: label, tabIndex: -1 }, value === "inserted" ? "+" : "×")));
  }

  showFooter(last) {
    const { data, first, count } = this, paged = first > 0 || last < count, number = (value) => value.toLocaleString("en");
    this.hint.textContent = paged ? `Rows ${number(first + 1)} to ${number(Math.min(last + 1, count))} of ${number(count)}` : data.hint;
    this.pages.forEach((button, at) => Object.assign(button, { hidden: !paged, disabled: at < 2 ? !first : last === count }));
  }

  get cell() { return this.body.children[this.cursor[0] - this.first]?.children[this.cursor[1]]; }

  placeInput() {
    const { input, cell, data, cursor: [row, column] } = this;
    if (!cell) return;
    const [box, origin] = [cell, this.table].map((part) => part.getBoundingClientRect());
    input.style.cssText = `left: ${box.left - origin.left}px; top: ${box.top - origin.top}px; width: ${box.width}px; height: ${box.height}px`;
    input.className = column < data.words ? "word" : "";
    input.ariaLabel = data.square ? `${this.text([row, 0]) || "New node"}${column ? ` to ${data.headings[column]}` : ": name"}` : `${data.headings[column]}, row ${row + 1}`;
    if (this.typing || input.value === this.text(this.cursor)) return;
    input.value = this.text(this.cursor);
    if (input.matches(":focus")) input.select();
  }

  choose([row, column], extend = false) {
    this.commit();
    const cell = [within(row, 0, this.count), within(column, 0, this.data.headings.length - 1)];
    const hadBlock = this.corner;
    Object.assign(this, extend ? { corner: cell } : { cursor: cell, corner: null });
    if (!extend && !this.cell) this.turn(cell[0] - this.data.page / 2);
    else if (extend || hadBlock) this.show();
    if (!extend) this.cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.placeInput();
    this.input.focus({ preventScroll: true });
    this.input.select();
  }

  editInPlace() {
    if (!this.typing) this.input.setSelectionRange(this.input.value.length, this.input.value.length);
    this.typing = "in place";
  }

  commit() {
    const { typing, cursor: [row, column] } = this, text = this.input.value.trim();
    this.typing = false;
    // What is typed afresh is sent even if the cell seems to hold it, since an Undo may be on its way.
    if (typing === true || (typing && text !== this.text(this.cursor))) this.queue({ tool: "write", row, column, block: [[text]] });
  }

  clear() {
    const [rows, columns] = this.chosen, block = rows.filter((row) => row < this.count).map(() => columns.map(() => ""));
    if (block.length) this.queue({ tool: "write", row: rows[0], column: columns[0], block });
  }

  copy(event) {
    if (this.typing) return;
    const [rows, columns] = this.chosen;
    event.preventDefault();
    event.clipboardData.setData("text/plain", rows.map((row) => columns.map((column) => this.text([row, column])).join("\t")).join("\n"));
    if (event.type === "cut") this.clear();
  }

  paste(event) {
    const text = event.clipboardData.getData("text/plain"), [[row], [column]] = this.chosen;
    if (this.typing && !/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    this.typing = false;
    this.queue({ tool: "paste", row, column, text });
  }

  key(event) {
    event.stopPropagation();
    const { key, shiftKey } = event, [row, column] = this.cursor, width = this.data.headings.length, step = shiftKey ? -1 : 1;
    if (event.isComposing || event.keyCode === 229) return;
    if (event.ctrlKey || event.metaKey) {
      const tool = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
      if (!tool || this.typing) return;
      this.queue({ tool });
    } else if (key === "Enter") {
      this.choose([row + step, this.margin ?? column]);
      this.margin = null;
    } else if (key === "Tab") {
      this.commit();
      const next = row * width + column + step;
      if (next < 0 || next >= (this.count + 1) * width) return;
      this.margin = shiftKey || next % width === 0 ? null : this.margin ?? column;
      this.choose([Math.floor(next / width), next % width]);
    } else if (key in WAYS && !(this.typing === "in place" && WAYS[key][1])) {
      this.margin = null;
      this.choose(((shiftKey && this.corner) || this.cursor).map((at, axis) => at + WAYS[key][axis]), shiftKey);
    } else if (key === "Escape") {
      if (!this.typing) this.input.blur();  // the way out for a keyboard, since Tab stays inside
      this.typing = false;
      this.placeInput();
    } else if (key === "F2") {
      this.editInPlace();
    } else if ((key === "Delete" || key === "Backspace") && !this.typing) {
      this.clear();
    } else {
      return;
    }
    event.preventDefault();
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (parentElement.isConnected) (parentElement.sheet ??= new Sheet(parentElement)).update(data, setTriggerValue);
}

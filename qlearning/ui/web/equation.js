// The Bellman equation of the state that is pointed at. Python writes it for every frame, and this follows the player.

const REST_MILLISECONDS = 120;  // a pointer on its way somewhere else chooses nothing

class Equation {
  constructor(parent) {
    this.root = element("div", { className: "equation" });
    this.index = 0;
    parent.append(this.root);
    const listening = new AbortController();
    const listen = (name, hear) => document.addEventListener(name, ({ detail }) => (this.root.isConnected ? hear(detail) : listening.abort()), { signal: listening.signal });
    listen("board-frame", ({ index }) => { this.index = index; this.draw(); });
    listen("board-point", ({ place, pressed }) => {
      clearTimeout(this.timer);
      if (pressed && this.data.turns) return;  // that click is an edit, which chooses its state too
      const ask = () => place !== this.data.place && this.root.isConnected && !outbox.edits.length && this.trigger("point", { place, at: performance.now() });
      this.timer = setTimeout(() => (pressed || this.overBoard) && ask(), pressed ? 0 : REST_MILLISECONDS);
    });
    document.addEventListener("pointermove", (event) => { this.overBoard = event.composedPath()[0].tagName === "CANVAS"; }, { signal: listening.signal });
  }

  update(data, trigger) {
    Object.assign(this, { data, trigger });
    this.draw();
  }

  draw() {
    const { equations, place } = this.data, { heading, rule, rows, result } = equations[Math.min(this.index, equations.length - 1)];
    const term = ([lead, value, state, close], at) => element("span", { className: "term" }, at ? " + " : "", lead, element("b", {}, value), element("sub", {}, state), close);
    const row = ({ action, terms, total, lit }) => element("tr", { className: lit ? "lit" : "" },
      element("th", { scope: "row" }, action), element("td", {}, ...terms.map(term)), element("td", { className: "total" }, `= ${total}`));
    this.root.replaceChildren(
      element("h2", {}, heading), element("p", { className: "rule" }, rule),
      element("table", {}, ...rows.map(row)), element("p", { className: "result" }, result),
    );
    document.dispatchEvent(new CustomEvent("equation-shown", { detail: { place: place ?? undefined } }));
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (parentElement.isConnected) (parentElement.equation ??= new Equation(parentElement)).update(data, setTriggerValue);
}

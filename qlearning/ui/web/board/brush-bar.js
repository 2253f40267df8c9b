// The choice of a brush. A kind of cell is named by its character, and the other brushes by a word.

const BUTTONS = ["#", "number", "G", ".", "look"];  // the rest are in a list, which keeps the bar short
const RULES = { pay: "on entering", end: "and it ends", exit: "on its exit" };

class BrushBar {
  constructor(board) {
    const choice = (chosen.brush ??= { tool: "#", number: "1", rule: "end" });
    Object.assign(this, { board, choice });
    const choose = (changes) => { Object.assign(choice, changes); board.invalidate(); };
    this.buttons = BUTTONS.map((tool) => element("button", { value: tool, onclick: () => choose({ tool }) }));
    const others = ["teleport", ...Object.keys(board.scene.kinds)].filter((tool) => !BUTTONS.includes(tool));
    const options = others.map((tool) => element("option", { value: tool }, this.name(tool)));
    this.more = element("select", { ariaLabel: "More brushes", onchange: () => choose({ tool: this.more.value }) }, element("option", { value: "", hidden: true }, "More"), ...options);
    this.amount = element("input", { type: "number", step: "any", required: true, value: choice.number, oninput: () => choose({ number: this.amount.value }) });
    const rules = Object.entries(RULES).map(([value, label]) => element("option", { value, selected: value === choice.rule }, label));
    this.rule = element("select", { ariaLabel: "When it is paid", onchange: () => choose({ rule: this.rule.value }) }, ...rules);
    this.rule.title = "Paid on entering; paid on entering, which ends the episode; or paid by the one action there, exit.";
    this.verb = element("span");
    this.options = element("span", { className: "bar" }, this.verb, this.amount, this.rule);
    this.controls = [...this.buttons.slice(0, 3), this.more, ...this.buttons.slice(3), this.options];
  }

  name(tool) {
    const { kinds, costs } = this.board.scene;
    const name = { ".": "eraser", number: costs ? "cost" : "reward" }[tool] ?? kinds[tool]?.name ?? tool;
    return name[0].toUpperCase() + name.slice(1);
  }

  get numbered() { return ["number", "teleport"].includes(this.choice.tool); }

  /** What an edit with this brush carries, or null if its number is missing. */
  get brush() {
    const { tool, rule } = this.choice;
    if (!this.numbered) return { tool };
    return this.amount.validity.valid ? { tool, amount: this.amount.valueAsNumber, rule } : null;
  }

  refresh() {
    const { scene, colours, picture } = this.board, { tool, number } = this.choice;
    for (const button of this.buttons) {
      const colour = colours[button.value === "number" ? picture.mood(Number(number)) : button.value !== "." && scene.kinds[button.value]?.name];
      const look = `${colour} ${this.name(button.value)}`;
      if (button.look !== (button.look = look)) button.replaceChildren(colour ? element("span", { className: "swatch", style: `background: ${colour}` }) : "", this.name(button.value));
      button.ariaPressed = button.value === tool;
    }
    this.more.value = BUTTONS.includes(tool) ? "" : tool;
    this.more.classList.toggle("chosen", !BUTTONS.includes(tool));
    const verb = scene.costs ? "costs" : "pays";
    this.verb.textContent = tool === "teleport" ? `Drag from cell to cell. It ${verb}` : verb;
    this.amount.ariaLabel = `What it ${verb}`;
    [this.options.hidden, this.rule.hidden] = [!this.numbered, tool !== "number"];
  }
}

// On the Steps page: keys, taps and buttons that move the agent. Python says what comes of each.

const DRIVING_KEYS = { ArrowUp: ["up", 0, -1], ArrowRight: ["right", 1, 0], ArrowDown: ["down", 0, 1], ArrowLeft: ["left", -1, 0] };
const END_EPISODE = -1;

TOOLS.drive = class {
  label = "The agent's world. The arrow keys move it, and Backspace takes a move back.";

  constructor(board) {
    this.board = board;
    const button = (label, edit) => element("button", { onclick: () => board.queue(edit) }, label);
    this.actions = element("span", { className: "bar", style: "flex: 1 1 auto" });
    this.undo = iconButton("undo", "Undo", () => board.queue({ tool: "undo" }));
    [this.end, this.clear] = [button("End episode", { action: END_EPISODE }), button("Start again", { tool: "clear" })];
    this.controls = [this.actions, element("span", { className: "bar" }, this.undo, this.end, this.clear)];
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("keydown", (event) => this.press(event), { signal, capture: true });
    board.top.addEventListener("click", (event) => this.tap(board.picture.at(...board.point(event), 12)), { signal });
    board.top.style.cursor = "pointer";
  }

  update({ drive }) {
    this.drive = drive;
    [this.undo.disabled, this.end.disabled, this.clear.disabled] = [!drive.can_undo, !drive.under_way, !drive.moved];
    // Where there are few, every action keeps its button in the same spot.
    const listed = drive.all?.map((label, action) => ({ action, label })) ?? drive.offered;
    if (this.shown !== (this.shown = JSON.stringify(listed.map(({ action, label }) => [action, label])))) this.offer(listed);
    for (const button of this.actions.querySelectorAll("button[value]")) button.disabled = !drive.offered.some(({ action }) => action === Number(button.value));
  }

  offer(listed) {
    const take = (action) => this.board.queue({ action: Number(action) });
    if (!this.drive.many) return this.actions.replaceChildren(...listed.map(({ action, label }) => element("button", { value: action, onclick: () => take(action) }, label)));
    const list = element("select", { ariaLabel: "Action" }, ...listed.map(({ action, label }) => element("option", { value: action }, label)));
    this.actions.replaceChildren(list, element("button", { onclick: () => take(list.value) }, "Take it"));
  }

  press(event) {
    const [target] = event.composedPath(), key = DRIVING_KEYS[event.key];
    const elsewhere = target.matches?.("input:not([type=checkbox]), textarea, select") || document.querySelector('[data-testid="stPopoverBody"]');
    const undoes = event.key === "Backspace" || (event.key === "z" && (event.ctrlKey || event.metaKey));
    if (elsewhere || event.altKey || !(undoes || (key && !event.ctrlKey && !event.metaKey))) return;
    event.preventDefault();
    event.stopPropagation();
    if (undoes) this.board.queue({ tool: "undo" });
    else if (this.drive.compass) this.board.queue({ way: key[0] });
    else this.head(key[1], key[2]);
  }

  /** Where no action is named after a direction, take the one that is drawn most nearly that way. */
  head(right, down) {
    const { picture, edits } = this.board, { from, offered } = this.drive, here = picture.centre(from);
    const dots = [...(picture.nodes?.values() ?? [])].filter((node) => node.state === from);
    const alignment = ({ action, leads }) => {
      const [x, y] = picture.centre(dots.find((dot) => dot.column === action)?.id ?? leads) ?? here;
      return ((x - here[0]) * right + (y - here[1]) * down) / (apart([x, y], here) || 1);
    };
    const [best] = here && !edits.pending.length ? offered.toSorted((a, b) => alignment(b) - alignment(a)) : [];
    if (best && alignment(best) > 0.2) this.board.queue({ action: best.action });
  }

  tap(place) {
    this.board.leave();  // its tooltip would cover the next cell
    const node = this.board.picture.nodes?.get(place);
    if (place !== null) this.board.queue(node?.action && node.state === this.drive.from ? { action: node.column } : { place });
  }

  close() { this.listening.abort(); }
};

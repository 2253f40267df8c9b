// On the Plan page: a ring round the state whose equation is shown, and clicks that turn a policy's arrows.

TOOLS.plan = class {
  constructor(board) {
    this.board = board;
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("equation-shown", ({ detail }) => { this.place = detail.place; board.invalidate(); }, { signal });
    board.top.addEventListener("click", (event) => {
      const place = board.picture.at(...board.point(event));
      if (place === null || !board.scene.turns) return;
      board.queue({ place });
      this.turned = true;
    }, { signal });
  }

  update(scene) {
    this.board.top.style.cursor = scene.turns ? "pointer" : "";
    if (this.turned) this.board.time = Infinity;  // show what the turn led to, and not all the sweeps again
    this.turned &&= this.board.edits.pending.length > 0;
  }

  draw(pen) {
    const { picture, colours } = this.board;
    if (this.place === undefined) return;
    const [x, y] = picture.centre(this.place), side = Math.max(picture.radius ? 2 * picture.radius + 10 : picture.size - 2, 10);
    pen.beginPath();
    pen.roundRect(x - side / 2, y - side / 2, side, side, picture.radius ? side / 2 : 3);
    strokeAs(pen, colours.route, 3);
  }

  close() { this.listening.abort(); }
};

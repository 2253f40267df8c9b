// On the Plan page: a ring round the state whose equation is shown, and clicks that turn a policy's arrows.

TOOLS.plan = class {
  constructor(board) {
    this.board = board;
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("equation-shown", ({ detail }) => this.ring(detail.place), { signal });
    board.top.addEventListener("click", (event) => {
      const place = board.picture.at(...board.point(event));
      if (place === null) return;
      board.queue({ place });  // Python decides, as the scene that allows turns may still be on its way
      this.turned = true;
    }, { signal });
  }

  ring(place) {
    this.place = place;
    // A picture with several states to a spot shows those that go with this one.
    if (place !== undefined && "state" in this.board.picture) this.board.picture.state = place;
    this.board.invalidate();
  }

  update(scene) {
    this.ring(this.place);
    this.board.stage.style.setProperty("--height", "clamp(280px, calc(100vh - 325px), 900px)");
    this.board.top.style.cursor = scene.turns ? "pointer" : "";
    if (this.turned && scene.turns) this.board.player.time = Infinity;  // show what the turn led to, and not all the sweeps again
    this.turned &&= this.board.edits.pending.length > 0;
  }

  draw(pen) {
    const { picture, colours } = this.board;
    const centre = this.place !== undefined && picture.centre(this.place);
    if (!centre) return;
    const [x, y] = centre, side = Math.max(picture.radius ? 2 * picture.radius + 10 : picture.size - 2, 10);
    pen.beginPath();
    pen.roundRect(x - side / 2, y - side / 2, side, side, picture.radius ? side / 2 : 3);
    strokeAs(pen, colours.route, 3);
  }

  close() { this.listening.abort(); }
};

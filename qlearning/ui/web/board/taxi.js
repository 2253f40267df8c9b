// The taxi's grid. Its cells show the values and arrows for where the passenger is at the moment.

const STOP_COLOURS = { red: "#d9453a", green: "#00a06c", yellow: "#d4ac00", blue: "#2f7fe0" };
const TAXI_SIGNS = ["↓", "↑", "→", "←", "pick up", "drop off"];

class TaxiPicture extends ListedPicture {
  load(scene) {
    this.scene = scene;
    this.stops = Object.entries(scene.stops);
    this.state = scene.agent ?? scene.lines[0]?.states[0] ?? scene.start;
  }

  fit(width, height) {
    const size = Math.max(Math.floor((Math.min(width, height - 22) - 4) / 5), 10);
    Object.assign(this, { box: [width, height], size, radius: size / 2.5, left: (width - 5 * size) / 2, top: (height - 22 - 5 * size) / 2 });
  }

  point(row, column) { return [this.left + (column + 0.5) * this.size, this.top + (row + 0.5) * this.size]; }

  orderOf(state) { return state; }

  /** A place carries its state, so that the agent can be drawn with its passenger. */
  centre(state) { return Object.assign(this.point(...this.scene.situations[state]), { state }); }

  between(from, to, along) {
    const [a, b] = [this.centre(from), this.centre(to)];
    return Object.assign(a.map((at, axis) => at + (b[axis] - at) * along), { state: along < 0.5 ? from : to });
  }

  /** The state with the taxi in some cell and all else as it is, or once it has delivered, as it last was. */
  stateAt(row, column) {
    const [, , passenger, destination] = this.scene.situations[this.state];
    return ((row * 5 + column) * 5 + (passenger === destination ? this.stops.length : passenger)) * 4 + destination;
  }

  at(x, y) {
    const cell = [y - this.top, x - this.left].map((far) => Math.floor(far / this.size));
    return cell.every((at) => at >= 0 && at < 5) ? this.stateAt(...cell) : null;
  }

  drawAgent(pen, colours, { 0: x, 1: y, state }) {
    const { size } = this, changed = state % 20 !== this.state % 20;
    this.state = state;
    if (changed) this.redraw();
    pen.beginPath();
    pen.roundRect(x - size * 0.27, y - size * 0.19, size * 0.54, size * 0.38, size * 0.1);
    pen.fillStyle = colours.route;
    pen.fill();
    strokeAs(pen, colours.paper, 2);
    if (this.scene.situations[state][2] === this.stops.length) this.drawPassenger(pen, colours, x, y);
  }

  drawPassenger(pen, colours, x, y) {
    const unit = this.size / 15;
    pen.beginPath();
    pen.arc(x, y + 2.2 * unit, 1.9 * unit, Math.PI, 0);
    pen.fillStyle = colours.ink;
    pen.fill();
    disc(pen, x, y - unit, unit, colours.ink);
  }

  draw(pen, shown) {
    const { colours, view, lines, marks } = shown, { scene, size, left, top } = this;
    const [, , passenger, destination] = scene.situations[this.state], heat = unpacked(view?.heat), levels = ramp(colours.heat);
    const cells = samples(24, 0, 24).map(Math.round).map((cell) => [Math.floor(cell / 5), cell % 5]);
    this.redraw = () => {
      pen.clearRect(0, 0, ...this.box);
      this.draw(pen, shown);
    };
    for (const cell of cells) {
      const [x, y] = this.point(...cell), level = heat?.[this.stateAt(...cell)];
      pen.fillStyle = level ? `rgb(${levels[level]})` : colours.floor;
      pen.fillRect(x - size / 2 + 0.5, y - size / 2 + 0.5, size - 1, size - 1);
    }
    this.stops.forEach(([name, cell], stop) => {
      const [x, y] = this.point(...cell), inset = size / 2 - 4;
      pen.beginPath();
      pen.rect(x - inset, y - inset, 2 * inset, 2 * inset);
      strokeAs(pen, STOP_COLOURS[name], Math.max(size / 20, 2));
      write(pen, name[0].toUpperCase(), x - size * 0.3, y - size * 0.27, size / 4.5, STOP_COLOURS[name], { weight: 700, halo: colours.paper });
      if (stop === destination) disc(pen, x + size * 0.27, y - size * 0.27, size / 8, colours.goal, colours.ink, 1.2);
      if (stop === passenger) this.drawPassenger(pen, colours, x + size * 0.27, y - size * 0.27);
    });
    pen.beginPath();
    pen.rect(left, top, 5 * size, 5 * size);
    for (const [row, column] of cells.filter(([row, column]) => scene.map[row][2 * column + 1] === "|")) {
      pen.moveTo(left + (column + 1) * size, top + row * size);
      pen.lineTo(left + (column + 1) * size, top + (row + 1) * size);
    }
    strokeAs(pen, colours.wall, Math.max(size / 14, 3));
    lines.forEach(({ states, colour, dash }, lane) => {
      pen.beginPath();
      for (const state of states) pen.lineTo(...this.centre(state).map((at) => at + lane * 5));
      strokeAs(pen, colours[colour] ?? colour, 3.5, dash);
    });
    for (const cell of view ? cells : []) {
      const state = this.stateAt(...cell), [x, y] = this.point(...cell), signs = view.arrows[state].map((action) => TAXI_SIGNS[action]).join("");
      write(pen, signs, x, y, size / (signs.length > 4 ? 5.5 : 3.5), colours.ink, { halo: colours.paper, room: size - 12 });
      write(pen, view.values[state], x, y + size * 0.28, size / 5.5, colours.ink, { halo: colours.paper, room: size - 12 });
      if (marks.includes(state)) disc(pen, x, y, size * 0.4, null, colours.mark, 2.5);
    }
    const caption = passenger === destination ? "Delivered" : scene.situations[this.state][4].replace(/^.*passenger/, "Passenger");
    write(pen, caption, left + 2.5 * size, top + 5 * size + 14, 13, colours.ink, { room: this.box[0] });
  }

  describe(state, view) {
    const best = view?.arrows[state].map((action) => this.scene.actions[action]).join(" or ");
    return `State ${state}\n${this.scene.situations[state][4].replaceAll(", p", ",\np")}` + (best ? `\nValue ${view.values[state]}, by ${best}` : "");
  }
}

PICTURES.taxi = TaxiPicture;

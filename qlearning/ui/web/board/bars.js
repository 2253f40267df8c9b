// An MDP that is too large for a diagram: its states in a row, each as high as its value.

class BarsPicture extends ListedPicture {
  radius = 8;

  load(scene) {
    this.scene = scene;
    this.order = new Map(scene.nodes.map(({ id }, order) => [id, order]));
  }

  fit(width, height) {
    Object.assign(this, { box: [width, height], left: 46, size: (width - 62) / this.order.size, floor: height - 44 });
  }

  centre(id) { return this.order.has(id) ? [this.left + (this.order.get(id) + 0.5) * this.size, this.floor + 8] : null; }

  orderOf(id) { return this.order.get(id); }

  at(x, y) { return this.scene.nodes[Math.floor((x - this.left) / this.size)]?.id ?? null; }

  /** A step is a hop. */
  between(from, to, along) {
    if (!this.order.has(from) || !this.order.has(to)) return null;
    const [[x0, y], [x1]] = [from, to].map((id) => this.centre(id)), rise = Math.min(12 + Math.abs(x1 - x0) / 2, this.floor - 10);
    return [x0 + (x1 - x0) * (1 - Math.cos(Math.PI * along)) / 2, y - rise * Math.sin(Math.PI * along)];
  }

  drawAgent(pen, colours, place) { disc(pen, ...place, 7, colours.route, colours.paper); }

  drawHop(pen, from, to, ...style) {
    pen.beginPath();
    for (const along of samples(24)) pen.lineTo(...this.between(from, to, along));
    strokeAs(pen, ...style);
  }

  draw(pen, { colours, view, lines, marks }) {
    const { scene: { nodes, fan }, left, size, floor } = this, labels = new Labels(pen, colours, this.box);
    if (view) this.drawBars(pen, colours, view.heights);
    else if (!lines.length) for (const hop of fan) this.drawHop(pen, ...hop, `${colours.heat[2]}88`, 1);
    pen.beginPath();
    for (const x of [left, left + size * nodes.length]) pen.lineTo(x, floor + 8);
    strokeAs(pen, colours.ink, 1);
    for (const { states, colour, dash } of lines) states.slice(1).forEach((to, i) => this.drawHop(pen, states[i], to, colours[colour] ?? colour, 2.5, dash));
    const ticks = samples(4).map((share) => nodes[Math.round(share * (nodes.length - 1))]);
    for (const { id, label } of ticks) write(pen, label, this.centre(id)[0], floor + 22, 12, colours.ink, { room: size * nodes.length / 4.5 });
    for (const { id, start, goal } of nodes) {
      if (start || goal) disc(pen, ...this.centre(id), 5, goal ? colours.goal : colours.paper, colours.ink, start ? 2.5 : 1);
      if (marks.includes(id)) disc(pen, ...this.centre(id), 8, null, colours.mark, 2);
    }
    for (const role of ["start", "goal"]) {
      const node = nodes.find((each) => each[role]);
      if (node) labels.write(role, 12, () => [0, -30, 30].map((aside) => [this.centre(node.id)[0] + aside, floor + 36]));
    }
  }

  drawBars(pen, colours, heights) {
    const { left, size, floor } = this, [low, high] = [Math.min(0, ...heights), Math.max(0, ...heights)];
    const level = (value) => floor - ((value - low) / (high - low || 1)) * (floor - 10);
    pen.fillStyle = colours.heat[2];
    heights.forEach((value, order) => pen.fillRect(left + order * size, level(0), size > 3 ? size - 1 : size, level(value) - level(0)));
    for (const value of new Set([low, (low + high) / 2, high])) write(pen, short(value), left / 2, level(value), 12, colours.ink, { room: left - 4 });
  }

  describe(id, view) {
    if (!this.order.has(id)) return "";
    const order = this.order.get(id), best = view?.arrows[order].slice(0, 8).map((action) => this.scene.actions[action]).join(", ");
    return this.heading(this.scene.nodes[order].name, view?.values[order]) + (best ? `\nBest: ${best}` : "");
  }
}

PICTURES.bars = BarsPicture;

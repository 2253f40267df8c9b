// Draws a graph at the places that Python chose.

class GraphPicture {
  load(scene) {
    this.scene = scene;
    this.nodes = new Map(scene.nodes.map((node, order) => [node.id, { ...node, order }]));
    this.pairs = new Set(scene.edges.map(([from, to]) => `${from} ${to}`));
  }

  fit(width, height) {
    const major = this.scene.nodes.filter((node) => !node.minor).length;
    this.radius = Math.max(9, Math.min(23, Math.sqrt((width * height) / major) / (this.scene.note ? 6 : 7)));
    const margin = [this.radius + 22, this.radius + 30];
    for (const node of this.nodes.values()) {
      node.x = margin[0] + node.at[0] * (width - 2 * margin[0]);
      node.y = margin[1] + node.at[1] * (height - 2 * margin[1]);
      node.radius = this.radius * (node.minor ? 0.3 : 1);
    }
    Object.assign(this, { width, curves: new Map() });
  }

  /** A ring, so that it hides no name. */
  drawAgent(pen, colours, place) { disc(pen, ...place, this.radius * 0.86, `${colours.route}30`, colours.route, 4); }

  /** Below a node, or wherever else around it is farthest from its edges. */
  freeSide(node) {
    const busy = this.scene.edges.filter(([from, to]) => from === node.id || to === node.id).map(([from, to]) => {
      const [x, y] = this.curve(from, to)(from === to ? 0.5 : from === node.id ? 0.15 : 0.85);
      return Math.atan2(y - node.y, x - node.x);
    });
    const room = (angle) => Math.min(0.75, ...busy.map((other) => Math.acos(Math.cos(angle - other))));
    return [2, -2, 1, 3, -1, -3].map((eighth) => (eighth * Math.PI) / 4).reduce((best, angle) => (room(angle) > room(best) ? angle : best));
  }

  at(x, y) {
    return [...this.nodes.values()].find((node) => Math.hypot(node.x - x, node.y - y) <= node.radius + 4)?.id ?? null;
  }

  /** A function from 0..1 to points along an edge. It bows to pass its opposite, or a node in its way. */
  curve(from, to) {
    const key = `${from} ${to}`, a = this.nodes.get(from), b = this.nodes.get(to);
    if (this.curves.has(key)) return this.curves.get(key);
    const [dx, dy] = [b.x - a.x, b.y - a.y], length = Math.hypot(dx, dy) || 1;
    const blocked = [...this.nodes.values()].some((node) => {
      const along = ((node.x - a.x) * dx + (node.y - a.y) * dy) / length ** 2;
      return node !== a && node !== b && along > 0 && along < 1 && Math.abs((node.x - a.x) * dy - (node.y - a.y) * dx) / length < node.radius + 3;
    });
    const twoWay = this.pairs.has(`${to} ${from}`) && !this.scene.undirected;
    const bow = (blocked ? 3.6 * this.radius : twoWay ? Math.min(26, length / 5) : 0) * (this.scene.undirected && from > to ? -1 : 1);
    const curve = from === to
      ? (t) => [a.x + a.radius * 0.8 * Math.sin(2 * Math.PI * t), a.y - a.radius * (1 - Math.cos(2 * Math.PI * t))]
      : (t) => [a.x + dx * t + (2 * t * (1 - t) * bow * dy) / length, a.y + dy * t - (2 * t * (1 - t) * bow * dx) / length];
    this.curves.set(key, curve);
    return curve;
  }

  between(from, to, along) { return this.curve(from, to)(along); }

  centre(id) { return [this.nodes.get(id).x, this.nodes.get(id).y]; }

  drawEdge(pen, from, to, colour, width, { dash, aside = 0, head = true } = {}) {
    const curve = this.curve(from, to), end = this.nodes.get(to), size = 6 + 1.6 * width;
    const reach = (gap) => {
      let t = 1;
      while (t > 0.5 && Math.hypot(curve(t)[0] - end.x, curve(t)[1] - end.y) < end.radius + gap) t -= 0.005;
      return t;
    };
    const [neck, tip] = [reach(head ? size * 0.8 : 0), reach(1)], point = (t) => curve(t).map((at) => at + aside);
    pen.beginPath();
    for (let step = 0; step <= 16; step++) pen.lineTo(...point((neck * step) / 16));
    strokeAs(pen, colour, width, dash);
    const [[x0, y0], [x1, y1]] = [point(neck), point(tip)];
    if (head) arrowHead(pen, x1, y1, Math.atan2(y1 - y0, x1 - x0), size, colour);
  }

  draw(pen, { colours, view, lines, marks }) {
    const { undirected, edges } = this.scene, crowded = edges.length > (undirected ? 160 : 80);
    const taken = new Set(lines.flatMap((line) => line.states.slice(1).map((to, i) => `${line.states[i]} ${to}`)));
    const single = edges.filter(([from, to]) => !undirected || from <= to || !this.pairs.has(`${to} ${from}`));
    pen.globalAlpha = crowded ? 0.25 : 0.55;
    for (const [from, to] of single) this.drawEdge(pen, from, to, colours.ink, 1, { head: !undirected });
    pen.globalAlpha = 1;
    for (const node of this.nodes.values()) {
      const pick = view?.arrows[node.order];
      if (this.pairs.has(`${node.id} ${pick}`) && !taken.has(`${node.id} ${pick}`)) this.drawEdge(pen, node.id, pick, colours.heat[2], 2.2);
    }
    lines.forEach((line, lane) => line.states.slice(1).forEach((to, i) => {
      const style = { dash: line.dash, aside: (lane - (lines.length - 1) / 2) * Math.min(6, 20 / lines.length) };
      if (this.pairs.has(`${line.states[i]} ${to}`)) this.drawEdge(pen, line.states[i], to, colours[line.colour] ?? line.colour, lines.length > 2 ? 2.5 : 4, style);
    }));
    const labelled = [];
    for (const [from, to, weight] of single) {
      const bold = taken.has(`${from} ${to}`) || (undirected && taken.has(`${to} ${from}`));
      if (!bold && (crowded || this.nodes.get(to).minor)) continue;
      const spots = [0.5, 0.38, 0.62, 0.28, 0.72].map(this.curve(from, to));
      const spot = spots.find(([x, y]) => labelled.every(([u, v]) => Math.abs(x - u) > 22 || Math.abs(y - v) > 14)) ?? spots[0];
      labelled.push(spot);
      write(pen, weight, ...spot, this.radius < 16 ? 11 : 14, colours.ink, { weight: bold ? 700 : 400, halo: colours.paper });
    }
    const heat = unpacked(view?.heat), levels = ramp(colours.heat);
    for (const node of this.nodes.values()) {
      const { x, y, radius, name } = node, level = heat?.[node.order];
      if (marks.includes(node.id)) disc(pen, x, y, radius + 6, null, colours.mark, 2.5);
      disc(pen, x, y, radius, node.goal ? colours.goal : level ? `rgb(${levels[level]})` : colours.floor, colours.ink, node.start ? 3.5 : 1.2);
      if (node.minor) continue;
      const letters = [...name], long = letters.length > 5, ink = node.goal && !long ? "#1b2430" : colours.ink;
      const label = letters.length > 16 ? `${letters.slice(0, 15).join("")}…` : name;
      write(pen, label, x, y + 1, long ? 12 : Math.max(9, radius * (letters.length > 2 ? 0.6 : 0.8)), ink, { weight: 700, halo: long ? colours.paper : null, room: long ? 2 * radius + 42 : 2 * radius - 3 });
      const under = [node.start && "start", node.goal && "goal", radius > 14 && view?.values[node.order]].filter(Boolean).join(" · ");
      const side = under ? this.freeSide(node) : 0;
      const half = 2.7 * under.length, across = x + (radius + 8 + 2 * under.length) * Math.cos(side);
      write(pen, under, Math.max(half, Math.min(across, this.width - half)), y + (radius + 12) * Math.sin(side), 11, colours.ink, { halo: colours.paper, room: 2 * radius + 42 });
    }
  }

  describe(id, view) {
    const node = this.nodes.get(id), value = view?.values[node.order];
    const edges = this.scene.edges.filter(([from]) => from === id).slice(0, 12);
    const heading = node.name + (value ? `: ${this.scene.costs ? "cost to go" : "value"} ${value}` : "");
    return [heading, ...edges.map(([, to, weight]) => `→ ${this.nodes.get(to).name}  ${weight}`)].join("\n");
  }
}

PICTURES.graph = GraphPicture;

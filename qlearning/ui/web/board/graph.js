// Draws a graph at the places that Python chose.

class GraphPicture extends ListedPicture {
  load(scene) {
    this.scene = scene;
    this.nodes = new Map(scene.nodes.map((node, order) => [node.id, { ...node, order }]));
    this.edges = new Map(scene.edges.map(([from, to, label, exact = label]) => [`${from} ${to}`, { from, to, label, exact }]));
  }

  fit(width, height) {
    const major = [...this.nodes.values()].filter((node) => !node.minor).length;
    this.radius = Math.max(9, Math.min(23, Math.sqrt((width * height) / major) / (this.scene.whole ? 7 : 6)));
    const margin = [this.radius + 22, Math.max(this.radius + 22, (height - width * (this.tallest ?? Infinity)) / 2)];
    Object.assign(this, { box: [width, height], margin, curves: new Map() });
    for (const node of this.nodes.values()) {
      [node.x, node.y] = node.at.map((share, axis) => this.margin[axis] + share * (this.box[axis] - 2 * this.margin[axis]));
      node.radius = this.radius * (node.minor ? 0.3 : 1);
    }
  }

  /** From a point on the canvas to a place as Python holds it. */
  share(point) {
    return point.map((at, axis) => Math.max(0, Math.min((at - this.margin[axis]) / (this.box[axis] - 2 * this.margin[axis]), 1)));
  }

  /** A ring, so that it hides no name. */
  drawAgent(pen, colours, place) { disc(pen, ...place, this.radius * 0.86, `${colours.route}30`, colours.route, 4); }

  at(x, y, reach = 4) {
    const gap = (node) => apart([node.x, node.y], [x, y]) - node.radius;
    return [...this.nodes.values()].filter((node) => gap(node) <= reach).sort((a, b) => gap(a) - gap(b))[0]?.id ?? null;
  }

  edge(from, to) { return this.edges.get(`${from} ${to}`); }

  /** The edge back, if it has the same number. The two are drawn as one. */
  twin({ from, to, exact }) { return from !== to && this.edge(to, from)?.exact === exact ? this.edge(to, from) : null; }

  get drawn() { return [...this.edges.values()].filter((edge) => edge.from < edge.to || !this.twin(edge)); }

  edgeAt(point, reach) {
    const gap = (edge) => Math.min(...samples(60).map((t) => apart(this.curve(edge.from, edge.to)(t), point)), edge.spot ? apart(edge.spot, point) - 10 : reach);
    return this.drawn.map((edge) => [edge, gap(edge)]).filter(([, far]) => far < reach).sort((a, b) => a[1] - b[1])[0]?.[0] ?? null;
  }

  /** A function from 0..1 to points along an edge. */
  curve(from, to) {
    const key = `${from} ${to}`;
    if (!this.curves.has(key)) this.curves.set(key, from === to ? this.loop(this.nodes.get(from)) : this.arc(this.nodes.get(from), this.nodes.get(to)));
    return this.curves.get(key);
  }

  /** It bows to pass its opposite, or a node in its way. */
  arc(a, b) {
    const [dx, dy] = [b.x - a.x, b.y - a.y], length = Math.hypot(dx, dy) || 1, edge = this.edge(a.id, b.id);
    const blocker = [...this.nodes.values()].find((node) => {
      const along = ((node.x - a.x) * dx + (node.y - a.y) * dy) / length ** 2;
      return node !== a && node !== b && along > 0 && along < 1 && Math.abs((node.x - a.x) * dy - (node.y - a.y) * dx) / length < node.radius + 3;
    });
    const shared = edge && this.twin(edge), opposed = !shared && this.edge(b.id, a.id);
    const bow = (blocker ? 3.6 * blocker.radius : opposed ? Math.min(30, length / 3) : 0) * (shared && a.id > b.id ? -1 : 1);
    return (t) => [a.x + dx * t + (2 * t * (1 - t) * bow * dy) / length, a.y + dy * t - (2 * t * (1 - t) * bow * dx) / length];
  }

  /** On the side that is farthest from its neighbours, as long as that is on the canvas. */
  loop({ id, x, y, radius }) {
    const others = [...this.nodes.values()].filter((node) => node.id !== id && (this.edge(id, node.id) || this.edge(node.id, id)));
    const fits = ([u, v]) => [x + u * 2.3 * radius, y + v * 2.3 * radius].every((at, axis) => at > 8 && at < this.box[axis] - 8);
    const crowding = (way) => !fits(way) * 9 + Math.max(-1, ...others.map((node) => ((node.x - x) * way[0] + (node.y - y) * way[1]) / apart([x, y], [node.x, node.y])));
    const ways = samples(8, -0.5, 1.5).map((turn) => [Math.cos(turn * Math.PI), Math.sin(turn * Math.PI)]);
    const [u, v] = ways.reduce((best, way) => (crowding(way) < crowding(best) ? way : best));
    return (t) => {
      const [out, aside] = [1.15 * radius * (1 - Math.cos(2 * Math.PI * t)), 0.7 * radius * Math.sin(2 * Math.PI * t)];
      return [x + u * out - v * aside, y + v * out + u * aside];
    };
  }

  /** The edges that a step from one state to another goes along. */
  hops(from, to) { return this.edge(from, to) ? [[from, to]] : []; }

  between(from, to, along) { return this.nodes.has(from) && this.nodes.has(to) ? this.curve(from, to)(along) : null; }

  centre(id) { return this.nodes.has(id) ? [this.nodes.get(id).x, this.nodes.get(id).y] : null; }

  orderOf(id) { return this.nodes.get(id)?.order; }

  drawEdge(pen, from, to, colour, width, { dash, aside = 0, head = !this.nodes.get(to).action, tail = false } = {}) {
    const curve = this.curve(from, to), size = 6 + 1.6 * width, point = (t) => curve(t).map((at) => at + aside);
    const reach = (id, t, gap) => {
      const step = t ? -0.005 : 0.005;
      while (Math.abs(t - 0.5) > 0.01 && apart(curve(t), this.centre(id)) < this.nodes.get(id).radius + gap) t += step;
      return t;
    };
    const ends = [[from, 0, tail], [to, 1, head]].map(([id, t, pointed]) => ({ pointed, neck: reach(id, t, pointed ? size * 0.8 : -2), tip: reach(id, t, 1) }));
    pen.beginPath();
    for (const t of samples(16, ends[0].neck, ends[1].neck)) pen.lineTo(...point(t));
    strokeAs(pen, colour, width, dash);
    for (const { neck, tip } of ends.filter((end) => end.pointed)) {
      const [[x0, y0], [x1, y1]] = [point(neck), point(tip)];
      arrowHead(pen, x1, y1, Math.atan2(y1 - y0, x1 - x0), size, colour);
    }
  }

  draw(pen, { colours, view, lines, marks }) {
    const { drawn, scene: { undirected } } = this, crowded = drawn.length > 80;
    this.walked = lines[0];
    const hops = lines.map((line, lane) => line.states.slice(1).flatMap((to, i) => this.hops(line.states[i], to, line.actions?.[i])));
    const taken = new Set(hops.flat().map(([from, to]) => this.edge(from, to)).filter(Boolean));
    pen.globalAlpha = crowded ? 0.25 : 0.55;
    for (const edge of drawn) this.drawEdge(pen, edge.from, edge.to, colours.ink, 1, undirected ? { head: false } : { tail: this.twin(edge) });
    pen.globalAlpha = 1;
    for (const { id, order } of this.nodes.values()) {
      for (const pick of view?.arrows[order] ?? []) if (this.edge(id, pick) && !taken.has(this.edge(id, pick))) this.drawEdge(pen, id, pick, colours.heat[2], 2.6);
    }
    lines.forEach((line, lane) => {
      const style = { dash: line.dash, aside: (lane - (lines.length - 1) / 2) * Math.min(6, 20 / lines.length) };
      for (const [from, to] of hops[lane]) this.drawEdge(pen, from, to, colours[line.colour] ?? line.colour, lines.length > 2 ? 2.5 : 4, style);
    });
    const labels = new Labels(pen, colours, this.box), size = this.radius < 16 ? 11 : 14;
    this.drawNodes(pen, colours, view, marks, labels);
    for (const edge of drawn) {
      const bold = taken.has(edge) || taken.has(this.twin(edge)), curve = this.curve(edge.from, edge.to);
      const wanted = edge.label && (bold || !(crowded || this.nodes.get(edge.to).minor));
      edge.spot = wanted ? labels.write(edge.label, size, () => [0.5, 0.4, 0.6, 0.3, 0.7].map(curve), bold ? 700 : 400) : null;
    }
    for (const { from, to } of crowded ? [] : drawn) for (const t of samples(12)) labels.avoid(...this.curve(from, to)(t), 3, 3, 0.4);
    for (const node of this.nodes.values()) {
      const notes = [node.start && "start", node.goal && "goal", this.radius > 14 && view?.values[node.order]];
      if (node.action || (!node.minor && isLong(node.label))) labels.beside(node, node.label, size - 1, node.action ? 600 : 700);
      if (!node.minor) labels.beside(node, notes.filter(Boolean).join(" · "), 12);
    }
  }

  drawNodes(pen, colours, view, marks, labels) {
    const heat = unpacked(view?.heat), levels = ramp(colours.heat);
    for (const node of this.nodes.values()) {
      const { x, y, radius, label } = node, level = heat?.[node.order];
      const fill = node.action ? colours.ink : node.goal ? colours.goal : level ? `rgb(${levels[level]})` : colours.floor;
      if (marks.includes(node.id) || node.faulty) disc(pen, x, y, radius + 6, null, colours.mark, 2.5);
      disc(pen, x, y, radius, fill, colours.ink, node.start ? 3.5 : 1.2);
      labels.avoid(x, y, radius, radius, 3);
      if (node.minor || isLong(label)) continue;
      const size = Math.max(9, radius * (label.length > 2 ? 0.6 : 0.8));
      write(pen, label, x, y + 1, size, node.goal ? "#1b2430" : colours.ink, { weight: 700, room: 2 * radius - 3 });
    }
  }

  describe(id, view) {
    if (!this.nodes.has(id)) return "";
    const node = this.nodes.get(id), value = view?.values[node.order];
    const edges = [...this.edges.values()].filter(({ from }) => from === id).slice(0, 12);
    return [this.heading(node.name, value), ...edges.map(({ to, label }) => `→ ${this.nodes.get(to).name}  ${label}`)].join("\n");
  }
}

/** An MDP is a graph in which a state leads to a dot for each action, and a dot to its outcomes. */
class MdpPicture extends GraphPicture {
  tallest = 0.72;  // of its width

  /** By way of the action's dot. Where it is not known which of several was taken, straight. */
  hops(from, to, action) {
    const dots = [...this.nodes.values()].filter((dot) => dot.state === from && this.edge(dot.id, to) && (action ?? dot.column) === dot.column);
    return dots.length === 1 ? [[from, dots[0].id], [dots[0].id, to]] : [[from, to]];
  }

  between(from, to, along, action) {
    const { states = [], actions } = this.walked ?? {}, step = states.findIndex((state, i) => state === from && states[i + 1] === to);
    const hops = this.hops(from, to, action ?? actions?.[step]), far = along * hops.length, hop = Math.min(Math.floor(far), hops.length - 1);
    return this.curve(...hops[hop])(far - hop);
  }

  pointedAt(state, actions) {
    return [...this.nodes.values()].filter((node) => node.state === state && actions.includes(node.column)).map((dot) => dot.id);
  }

  twin() { return null; }
}

Object.assign(PICTURES, { graph: GraphPicture, mdp: MdpPicture });

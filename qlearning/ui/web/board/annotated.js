// What the pictures of graphs and MDPs share. Scripts load in the order of their names, and this one comes first.

const apart = ([x, y], [u, v]) => Math.hypot(x - u, y - v);
const samples = (count, first = 0, last = 1) => Array.from({ length: count + 1 }, (_, step) => first + ((last - first) * step) / count);
const isLong = (label) => [...label].length > 5;  // such a name goes beside its node

/** Writes each label at whichever of its spots covers least of what is already there. */
class Labels {
  constructor(pen, colours, [width, height]) { Object.assign(this, { pen, colours, width, height, boxes: [] }); }

  avoid(x, y, across, down, weight = 1) { this.boxes.push([x, y, across, down, weight]); }

  write(text, size, spots, weight = 400) {
    const { pen, boxes, colours } = this;
    pen.font = `${weight} ${size}px ${pen.family}`;
    const across = pen.measureText(text).width / 2 + 2, down = size / 2 + 1;
    const covered = ([x, y]) => boxes.reduce((sum, [u, v, a, d, w]) => sum + w * Math.max(across + a - Math.abs(x - u), 0) * Math.max(down + d - Math.abs(y - v), 0), 0);
    const inside = ([x, y]) => [Math.max(across, Math.min(x, this.width - across)), Math.max(down, Math.min(y, this.height - down))];
    const [spot] = spots(across, down).map(inside).map((each) => [each, covered(each)]).reduce((best, next) => (next[1] < best[1] ? next : best));
    this.avoid(...spot, across, down);
    write(pen, text, ...spot, size, colours.ink, { weight, halo: colours.paper });
    return spot;
  }

  /** Below a node, or else around it. */
  beside({ x, y, radius }, text, size, weight) {
    const angles = [2, -2, 0, 4, 1, 3, -1, -3].map((eighth) => (eighth * Math.PI) / 4), gap = radius + 3;
    const spots = (across, down) => angles.map((angle) => [x + (gap + across) * Math.cos(angle), y + (gap + down) * Math.sin(angle)]);
    if (text) this.write(text, size, spots, weight);
  }
}

/** What the pictures share whose places are listed one by one, each with its value and its best actions. */
class ListedPicture {
  learn(view, place, { level, value, actions }) {
    const order = this.orderOf(place);
    if (order === undefined) return;
    view.heat[order] = level;
    view.values[order] = level ? short(value) : "";
    view.arrows[order] = this.pointedAt(place, actions);
    if (view.heights) view.heights[order] = level ? value : 0;
  }

  pointedAt(place, actions) { return actions; }

  heading(name, value) { return name + (value ? `: ${this.scene.costs ? "cost to go" : "value"} ${value}` : ""); }
}

// What a player can play. `at(step)` gives a moment: a label, and perhaps a view, a route and a place on the curve.

const TIMES = { name: "speed", usual: 1, choices: [0.25, 0.5, 1, 2, 4], label: (speed) => `${speed}×` };

/** The agent walking a route, again and again. */
class Walk {
  constructor({ states = [], actions = [], cycle = 0 } = {}) {
    Object.assign(this, { states, actions, cycle, length: Math.max(states.length - 1, 0), speeds: TIMES, identity: String(states) });
  }

  advance(time, seconds, speed) {
    const pace = Math.max(3, this.length / 8), next = time + seconds * pace * speed;
    if (this.cycle) return next > this.length ? next - this.cycle : next;
    return next > this.length + pace * 1.2 ? 0 : next;  // after a rest at the end
  }

  at(step) { return { label: this.length ? `Move ${step} of ${this.length}` : "", move: this.states.slice(step, step + 2), action: this.actions[step] }; }
}

/** Views that Python made, one after the other. */
class Frames {
  constructor({ frames, story }) {
    Object.assign(this, { frames, length: frames.length - 1, speeds: TIMES, ends: true, identity: story });
  }

  advance(time, seconds, speed) { return time + seconds * Math.max(4, this.length / 14) * speed; }

  at(step) {
    const view = this.frames[step];
    return { view, label: view.label, route: view.route, at: view.at, index: step };
  }
}

/** Training step by step, with the table rebuilt from its changes. Frames follow where the steps give out. */
class Film {
  constructor({ film, frames, story }, picture) {
    const { length } = film.steps, span = Math.max(1, Math.round(length / 2 / frames.length));
    const speeds = { name: "steps", usual: 10, choices: [1, 3, 10, 30, 100, 300, 1000], label: (speed) => `${speed} step${speed > 1 ? "s" : ""}/s` };
    Object.assign(this, { ...film, picture, later: new Frames({ frames }), span, speeds, ends: true, identity: story });
    this.length = length + span * this.later.length;
  }

  stride(step) { return step < this.steps.length ? 1 : this.span; }

  advance(time, seconds, speed) { return time + seconds * (time < this.steps.length ? speed : this.span * Math.min(Math.max(speed / 10, 1), 30)); }

  at(step) {
    if (step >= this.steps.length) return this.later.at(Math.floor((step - this.steps.length) / this.span));
    if (!(this.applied <= step)) Object.assign(this, { applied: 0, view: { ...structuredClone(this.first), heat: unpacked(this.first.heat), version: 0 } });
    const { view } = this, [from, to, at, label, note, action, changes] = this.steps[step];
    for (; this.applied <= step; this.applied++) {
      for (const [place, level, value, actions, changed, q] of this.steps[this.applied].at(-1)) {
        this.picture.learn(view, place, { level, value, actions, entries: [[changed, q]] });
      }
    }
    view.version++;
    return { view, label, note, at, move: [from, to], action, lit: new Set(changes.map(([place]) => place)) };
  }
}

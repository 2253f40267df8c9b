// The controls under a board, and the clock that they drive.

class Player {
  constructor(board) {
    Object.assign(this, { board, time: 0, playing: !matchMedia("(prefers-reduced-motion: reduce)").matches });
    const seek = (time) => Object.assign(this, { time: Math.max(0, Math.min(time, this.reel.length)), playing: false });
    const by = (way) => () => seek(this.step + way * (this.reel.stride?.(this.step + Math.min(way, 0)) ?? 1));
    this.play = iconButton("pause", "Pause", () => {
      this.playing = !this.playing;
      if (this.time >= this.reel.length) this.time = 0;
    });
    this.steppers = [iconButton("back", "Step back", by(-1)), iconButton("on", "Step on", by(1))];
    this.scrub = element("input", { type: "range", className: "scrub", min: 0, step: 1, ariaLabel: "Position", oninput: () => seek(Number(this.scrub.value)) });
    this.label = element("span", { className: "moment" });
    this.speed = element("select", { ariaLabel: "Speed", onchange: () => { chosen[this.reel.speeds.name] = Number(this.speed.value); } });
    this.learn = element("button", { className: "learn", onclick: () => board.trigger("timeline", { on: !board.scene.frames, at: performance.now() }) }, "Watch it learn");
    this.note = element("div", { className: "caption", hidden: true });
    this.root = element("div", { className: "bar" }, this.play, ...this.steppers, this.scrub, this.label, this.speed);
  }

  load(scene) {
    const { picture } = this.board, before = this.reel;
    this.reel = scene.film && picture.learn ? new Film(scene, picture) : scene.frames ? new Frames(scene) : new Walk(scene.walks ? scene.lines[0] : undefined);
    if (this.reel.identity !== before?.identity) Object.assign(this, { time: 0, playing: this.playing || Boolean(this.reel.ends || before?.ends) });
    const { name, usual, choices, label } = this.reel.speeds;
    chosen[name] ??= usual;
    if (name !== before?.speeds.name) this.speed.replaceChildren(...choices.map((value) => element("option", { value, selected: value === chosen[name] }, label(value))));
    this.root.hidden = !scene.walks && !scene.frames;
    for (const button of this.steppers) button.hidden = !scene.frames;
    Object.assign(this.learn, { ariaPressed: Boolean(scene.frames), disabled: !scene.can_replay, hidden: !scene.walks });
    Object.assign(this.scrub, { max: this.reel.length, disabled: !this.reel.length });
    this.step = null;
  }

  /** Move the clock on, and say whether the picture has to be drawn again. */
  tick(now) {
    const { reel } = this, seconds = Math.min(now - (this.then ?? now), 100) / 1000, before = this.moment?.view;
    if (this.playing) this.time = reel.advance(this.time, seconds, chosen[reel.speeds.name]);
    if (reel.ends && this.time >= reel.length) Object.assign(this, { time: reel.length, playing: false });
    this.then = now;
    const label = this.playing ? "Pause" : "Play", step = Math.min(Math.floor(this.time), reel.length);
    if (this.play.title !== label) Object.assign(this.play, { innerHTML: icon(label.toLowerCase()), title: label, ariaLabel: label });
    if (step === this.step) return false;
    const moment = (this.moment = reel.at(step));
    this.scrub.value = this.step = step;
    this.label.textContent = moment.label;
    Object.assign(this.note, { textContent: moment.note ?? "", hidden: !moment.note });
    this.moveCurveCursor(moment.at);
    if (moment.index !== undefined) document.dispatchEvent(new CustomEvent("board-frame", { detail: { index: moment.index } }));
    return Boolean(moment.view ?? before);
  }

  /** Where the agent is. At rest in a film, it has made the step that is shown. */
  agent(picture) {
    const [from, to] = this.moment.move ?? [];
    if (from === undefined || !picture.centre(from)) return null;
    if (to === undefined || !picture.centre(to)) return picture.centre(from);
    const along = this.time - this.step;
    return picture.between(from, to, !this.reel.ends ? along : this.playing ? Math.min(2 * along, 1) : 1, this.moment.action);
  }

  moveCurveCursor(episode) {
    const chart = document.querySelector(".st-key-curves .js-plotly-plot"), axis = chart?._fullLayout?.xaxis;
    if (episode === undefined || !axis) return this.curveCursor?.remove();
    this.curveCursor ??= element("div", { className: "curve-cursor" });
    if (this.curveCursor.parentNode !== chart) chart.append(this.curveCursor);
    this.curveCursor.style.left = `${axis._offset + axis.l2p(episode)}px`;
  }
}

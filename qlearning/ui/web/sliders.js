// Sliders that retrain as they move. Streamlit's own speak only when they are let go.

class Slider {
  constructor(panel, { name, title, help }) {
    Object.assign(this, { panel, name, drag: Math.random() });
    this.input = element("input", { type: "range", id: name, min: 0, oninput: () => this.moved(), onchange: () => this.released(), onpointerup: () => this.released() });
    this.output = element("output");
    this.automatic = element("button", { onclick: () => panel.edits.queue({ name, value: null, drag: Math.random() }) }, "auto");
    this.automatic.ariaLabel = `Choose ${title} automatically`;
    this.root = element("div", { className: "slider" }, element("label", { htmlFor: name, title: help }, title), this.output, this.automatic, this.input);
  }

  get waiting() { return this.panel.edits.pending.some((edit) => edit.name === this.name); }

  moved() {
    Object.assign(this, { held: true, unsent: this.stops[this.input.value] });
    this.write(this.unsent.toLocaleString("en"), false);
    if (this.panel.live && !this.waiting) this.send();
  }

  released() {
    this.send();
    Object.assign(this, { held: false, drag: Math.random() });
  }

  send() {
    if (this.unsent !== undefined) this.panel.edits.queue({ name: this.name, value: this.unsent, drag: this.drag });
    this.unsent = undefined;
  }

  write(text, automatic) {
    this.output.textContent = this.input.ariaValueText = text;
    Object.assign(this.automatic, { ariaPressed: automatic, title: automatic ? "Chosen automatically" : "Let it be chosen automatically" });
  }

  update({ stops, value, text, automatic, unused }) {
    this.stops = stops;
    if (this.panel.live && !this.waiting) this.send();
    if (this.held || this.waiting) return;  // the hand is ahead of the data
    const nearest = stops.reduce((best, stop, at) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? at : best), 0);
    Object.assign(this.input, { max: stops.length - 1, disabled: unused }).value = nearest;
    this.write(unused ? "unused" : text, automatic);
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!parentElement.isConnected) return;
  const panel = (parentElement.panel ??= { edits: new Edits(parentElement) });
  if (!panel.sliders) {
    panel.sliders = data.sliders.map((slider) => new Slider(panel, slider));
    parentElement.append(element("div", { className: "sliders" }, ...panel.sliders.map((slider) => slider.root)));
  }
  panel.live = data.live;
  panel.edits.acknowledge(data, setTriggerValue);
  panel.sliders.forEach((slider, at) => slider.update(data.sliders[at]));
}

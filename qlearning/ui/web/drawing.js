// Small things that every component draws with.

// The scripts in board/ enter their classes here: a picture by a scene's `kind`, a tool by a name in its `tools`.
const PICTURES = {}, TOOLS = {};

// What a person chose outlasts a visit to another page.
const chosen = (window.qlearningBoard ??= { layers: new Set(["values", "arrows"]) });

const DASHES = { solid: [], dash: [2, 1.8], dot: [0.1, 1.8], dashdot: [2.5, 1.8, 0.1, 1.8], longdash: [4, 2] };

const ICONS = {
  undo: "M6 3 2 7l4 4M2 7h8a3.5 3.5 0 0 1 0 7H8", redo: "m10 3 4 4-4 4m4-4H6a3.5 3.5 0 0 0 0 7h2",
  play: "M4 2.500v11l9-5.500z", pause: "M5 3v10M11 3v10", plus: "M8 3v10M3 8h10", minus: "M3 8h10",
  back: "M11 3 6 8l5 5M4 3v10", on: "m5 3 5 5-5 5M12 3v10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
};
const icon = (name) => `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
const iconButton = (name, label, onclick) => element("button", { innerHTML: icon(name), title: label, ariaLabel: label, onclick });

function unpacked(text, Type = Uint8Array) {
  if (typeof text !== "string") return text ?? null;
  const raw = atob(text), bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return new Type(bytes.buffer);
}

/** The half of a palette that goes with text of this colour. */
function themed(palette, textColour) {
  const [red, green, blue] = textColour.match(/[\d.]+/g).map(Number);
  return palette[red + green + blue > 384 ? "dark" : "light"];
}

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** The colour of each heat level from 0 to 255, as [r, g, b]. */
function ramp(stops) {
  const colours = stops.map(rgb);
  return Array.from({ length: 256 }, (_, level) => {
    const along = (level / 255) * (colours.length - 1), low = Math.min(Math.floor(along), colours.length - 2);
    return colours[low].map((channel, i) => Math.round(channel + (colours[low + 1][i] - channel) * (along - low)));
  });
}

function short(value, digits = 3) {
  const size = Math.abs(value);
  const text = size && (size < 1e-3 || size >= 1e6) ? value.toExponential(digits - 2)
    : String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
  return text.replace(/^-/, "−");
}

/** Three digits, or as many as tell these numbers apart. */
function digitsApart(numbers) {
  const distinct = (digits) => new Set(numbers.map((number) => short(number, digits))).size;
  return [3, 4, 5].find((digits) => distinct(digits) === distinct(6)) ?? 6;
}

function write(pen, text, x, y, size, colour, { weight = 400, halo = null, room } = {}) {
  pen.font = `${weight} ${size}px ${pen.family}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (halo) {
    Object.assign(pen, { strokeStyle: halo, lineWidth: 4, lineJoin: "round" });
    pen.strokeText(text, x, y, room);
  }
  pen.fillStyle = colour;
  pen.fillText(text, x, y, room);
}

function arrowHead(pen, x, y, angle, size, colour) {
  pen.beginPath();
  pen.moveTo(x, y);
  for (const turn of [0.45, -0.45]) pen.lineTo(x - size * Math.cos(angle + turn), y - size * Math.sin(angle + turn));
  pen.fillStyle = colour;
  pen.fill();
}

function disc(pen, x, y, radius, fill, outline, width = 2) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  if (fill) { pen.fillStyle = fill; pen.fill(); }
  if (outline) { Object.assign(pen, { strokeStyle: outline, lineWidth: width }); pen.stroke(); }
}

function strokeAs(pen, colour, width, dash = "solid") {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.setLineDash(DASHES[dash].map((length) => length * width));
  pen.stroke();
  pen.setLineDash([]);
}

function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name in made) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

// The examples, by lesson. The board's own pictures draw them, so they follow the theme.

const THUMBNAIL = [320, 200];

function thumbnail(scene, colours, family) {
  const canvas = element("canvas", { width: 1.5 * THUMBNAIL[0], height: 1.5 * THUMBNAIL[1], ariaHidden: "true" });
  const picture = new PICTURES[scene.kind](), pen = Object.assign(canvas.getContext("2d"), { family });
  pen.scale(1.5, 1.5);
  picture.load({ ...scene, edges: scene.edges?.map(([from, to, , exact]) => [from, to, "", exact]) });  // numbers would be too small to read
  picture.fit(...THUMBNAIL);
  picture.draw(pen, { colours, layers: new Set(), lines: [], marks: [] });
  return canvas;
}

export default function ({ data, parentElement, setTriggerValue }) {
  if (!parentElement.isConnected) return;
  const root = (parentElement.gallery ??= parentElement.appendChild(element("div", { className: "gallery" })));
  const { color, fontFamily } = getComputedStyle(root), colours = themed(data.palette, color);
  const opener = ({ name, title, look_for }, ...children) =>
    element("button", { ariaLabel: title, title: look_for, onclick: () => root.choose("chosen", { name, at: performance.now() }) }, ...children);
  const card = ({ title, kind, scene, examples }) => {
    const face = [thumbnail(scene, colours, fontFamily), element("span", { className: "title" }, element("b", {}, title), element("small", {}, kind))];
    const readings = examples.length > 1 ? [element("div", { className: "bar" }, ...examples.map((example) => opener({ ...example, title: `${title}, ${example.reading.toLowerCase()}` }, example.reading)))] : [];
    return element("div", { className: `card ${readings.length ? "wide" : ""}` }, Object.assign(opener(examples[0], ...face), { className: "face" }), ...readings);
  };
  root.choose = setTriggerValue;
  if (root.colour === (root.colour = color)) return;
  root.replaceChildren(...data.lessons.map(([lesson, cards]) => element("section", {}, element("h3", {}, lesson), element("div", { className: "cards" }, ...cards.map(card)))));
}

// Saves the board or the chart that is on the page as a picture for a report: on white, whatever the theme.

const REPORT = { width: 800, height: 500 };
const INK = { color: "#1b2430", size: 15 };

function save(name, href) { element("a", { href, download: name }).click(); }

const chartOnPage = () => document.querySelector(".js-plotly-plot");

async function saveChart(format) {
  const { data, layout } = chartOnPage();
  const axis = (own) => ({ ...own, gridcolor: "#e3e6ea", tickfont: INK, title: { ...own?.title, font: INK }, automargin: true });
  const plain = { ...layout, ...REPORT, template: {}, font: INK, paper_bgcolor: "#fff", plot_bgcolor: "#fff", xaxis: axis(layout.xaxis), yaxis: axis(layout.yaxis) };
  plain.margin = { ...layout.margin, t: Math.max(layout.margin?.t ?? 0, 30), r: 24 };
  save(`chart.${format}`, await window.Plotly.toImage({ data, layout: plain }, { format, ...REPORT, scale: format === "png" ? 2 : 1 }));
}

function saveBoard() {
  document.dispatchEvent(new CustomEvent("board-picture", { detail: (picture) => save("board.png", picture) }));
}

export default function ({ parentElement }) {
  if (parentElement.querySelector(".bar")) return;
  const [png, svg] = ["png", "svg"].map((format) => element("button", { onclick: () => chartOnPage() && saveChart(format) }, `Chart (.${format})`));
  const bar = element("div", { className: "bar" }, element("button", { onclick: saveBoard }, "Board (.png)"), png, svg);
  bar.onpointerover = () => { png.disabled = svg.disabled = !chartOnPage(); };
  bar.onpointerover();
  parentElement.append(bar);
}

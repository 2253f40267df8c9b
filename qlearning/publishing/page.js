// Stands in for Streamlit on a saved page: it mounts the components, draws the charts and works the tabs.

const dark = matchMedia("(prefers-color-scheme: dark)");
const held = (element) => JSON.parse(element.querySelector("script").textContent);

for (const host of document.querySelectorAll("[data-component]")) {
  const { css, js, data, timeline } = held(host), parentElement = host.attachShadow({ mode: "open" });
  parentElement.append(Object.assign(document.createElement("style"), { textContent: css }));
  const { default: mount } = await import(URL.createObjectURL(new Blob([js], { type: "text/javascript" })));
  let shown = data;
  const show = () => mount({ data: shown, parentElement, setTriggerValue: (event, message) => answers[event]?.(message) });
  const answers = {
    timeline: ({ on }) => { shown = on ? { ...data, ...timeline } : data; show(); },
    chosen: ({ name }) => { location.href = `${name}.html`; },
  };
  show();
  dark.addEventListener("change", show);
}

async function unpackPlotly() {
  const packed = await fetch(`data:;base64,${document.getElementById("plotly").textContent}`);
  const textContent = await new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).text();
  document.head.append(Object.assign(document.createElement("script"), { textContent }));
}

/** Only the charts in sight exist, so that the board's cursor finds the right one. */
function drawCharts() {
  const style = getComputedStyle(document.documentElement), line = style.getPropertyValue("--st-border-color");
  const axis = { gridcolor: line, linecolor: line, automargin: true };
  const look = {
    font: { color: style.color, family: style.fontFamily }, paper_bgcolor: "#0000", plot_bgcolor: "#0000",
    hoverlabel: { bgcolor: style.backgroundColor }, xaxis: { ...axis, showgrid: false }, yaxis: axis,
  };
  for (const host of window.Plotly ? document.querySelectorAll("[data-figure]") : []) {
    const old = host.querySelector("div");
    if (old) { Plotly.purge(old); old.remove(); }
    if (host.closest("[hidden]")) continue;
    const { data, layout } = held(host);
    Plotly.newPlot(host.appendChild(document.createElement("div")), data, { ...layout, template: { layout: look } }, { displayModeBar: false, responsive: true });
  }
}

for (const { children: [bar, ...panels] } of document.querySelectorAll(".tabs")) {
  const choose = (chosen) => panels.forEach((panel, at) => {
    panel.hidden = at !== chosen;
    bar.children[at]?.setAttribute("aria-pressed", at === chosen);
  });
  [...bar.children].forEach((button, at) => { button.onclick = () => { choose(at); drawCharts(); }; });
  choose(0);
}

if (document.getElementById("plotly")) await unpackPlotly();
drawCharts();
dark.addEventListener("change", drawCharts);

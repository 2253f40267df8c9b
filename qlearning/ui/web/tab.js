// Keeps a tab's work through reloads and restarts. The index and small parts go in the tab's own storage, at once.
// Large parts go in the browser's database.

const [INDEX, PART] = ["qlearning.index", "qlearning.part."];
const SMALL = 2000, KEPT = 1000, RESENT = 100_000;
const settled = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error);
});

async function shelf() {
  if (!tab.database) {
    const opening = indexedDB.open("qlearning", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("saved", { keyPath: "name" }).createIndex("time", "time");
    tab.database = await settled(opening);
  }
  return tab.database.transaction("saved", "readwrite").objectStore("saved");
}

async function find(saved) {
  const { index = null, names = [] } = JSON.parse(sessionStorage.getItem(INDEX)) ?? {}, parts = {};
  for (const name of saved ? [...names, saved] : names) {
    const text = sessionStorage.getItem(PART + name) ?? (await settled((await shelf()).get(name)))?.token;
    if (text !== undefined) parts[name] = text;
  }
  return { index, parts };
}

async function keep({ index, names, parts, version }) {
  if (version[0] === tab.stored?.[0] && version[1] <= tab.stored[1]) return;
  for (const [name, text] of Object.entries(parts).filter(([name]) => !tab.held.has(name))) {
    if (text.length <= SMALL) {
      sessionStorage.setItem(PART + name, text);
    } else {
      const store = await shelf();
      store.put({ name, token: text, time: Date.now() });
      const byAge = await settled(store.index("time").getAllKeys());
      for (const old of byAge.slice(0, -KEPT)) if (!names.includes(old)) store.delete(old);
      await settled(store.transaction);
    }
  }
  sessionStorage.setItem(INDEX, JSON.stringify({ index, names }));
  Object.assign(tab, { held: new Set(names), stored: version });
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PART) && !tab.held.has(key.slice(PART.length))) sessionStorage.removeItem(key);
}

function begin() {
  // Streamlit makes an entry in the history for every new query. Only a change of page should.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    clearTimeout(tab.addressing);
    try {
      if (new URL(url, location).pathname === location.pathname) history.replaceState(state, title, url);
      else if (tab.travelled) setTimeout(() => dispatchEvent(new PopStateEvent("popstate")));
      else push(state, title, url);
    } catch {  // Safari refuses changes that come too fast
      tab.addressing = setTimeout(() => history.pushState(state, title, url), 1000);
    }
  };
  // After Back or Forward, a late answer may still be for the page that was left. Then the right one is asked for again.
  for (const type of ["popstate", "click", "keydown"]) addEventListener(type, () => { tab.travelled = type === "popstate"; }, true);
  // On a phone the drawer of pages would stay open over the page that was chosen.
  document.addEventListener("click", (event) => {
    if (event.target.closest('[data-testid="stSidebarNavLink"]')) document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
  });
  // A restarted server knows nothing until it is spoken to, and would lose the click that did so.
  const app = document.querySelector(".stApp");
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.say({}))
    .observe(app, { attributeFilter: ["data-test-connection-state"] });
  return { held: new Set(), turn: Promise.resolve(), full: false, followed: performance.getEntriesByType("navigation")[0]?.type === "navigate" };
}

const tab = (window.qlearningTab ??= begin());

async function exchange(data) {
  if (data.ask) return tab.say({ found: { ...await find(data.saved).catch(() => ({ index: null, parts: {} })), followed: tab.followed } });
  tab.followed = false;
  clearTimeout(tab.confirming);
  const full = await keep(data).then(() => false, () => true);
  if (full !== tab.full) tab.say({ full: (tab.full = full) });
  // The next edit says what is stored. Only much is worth a message of its own, which at once could overtake an edit.
  const length = Object.values(data.parts).reduce((sum, text) => sum + text.length, 0);
  if (length > RESENT && !full) tab.confirming = setTimeout(() => tab.say({ stored: tab.stored }), 1000);
}

export default function ({ data, setTriggerValue }) {
  if (data.speaks) tab.say = (message) => setTriggerValue("said", { ...message, at: performance.now() });
  tab.turn = tab.turn.then(() => exchange(data)).then(() => data.receipt && (tab.edits ??= new Edits()).acknowledge(data, setTriggerValue));
}

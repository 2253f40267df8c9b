// Edits are numbered, and sent again until Python has acknowledged them, because Streamlit drops messages that
// arrive during a rerun. All editors in a tab share one queue, so edits apply in the order in which they were made.

const OUTBOX = "qlearning.outbox";

/** A reload takes up the edits that were still on their way. */
function unsent() {
  try {
    return JSON.parse(sessionStorage.getItem(OUTBOX));
  } catch {
    return null;  // the page itself says when the browser keeps nothing
  }
}

const outbox = (window.qlearningOutbox ??= { client: Math.random().toString(36).slice(2), count: 0, edits: [], ...unsent(), sent: 0, sentAt: -Infinity });

function setOutbox(edits) {
  outbox.edits = edits;
  document.documentElement.toggleAttribute("data-edits-waiting", edits.length > 0);
  try {
    sessionStorage.setItem(OUTBOX, JSON.stringify({ client: outbox.client, count: outbox.count, edits }));
  } catch { /* likewise */ }
}

class Edits {
  /** Given the element that it serves, it closes by itself once that has left the page. */
  constructor(owner) {
    this.pending = null;  // this editor's edits that its data from Python does not show yet
    this.timer = setInterval(() => (owner?.isConnected === false ? this.close() : performance.now() - outbox.sentAt > 2500 && this.send()), 500);
    document.addEventListener("click", (this.onclick = (event) => this.holdLink(event)), true);
  }

  close() {
    clearInterval(this.timer);
    document.removeEventListener("click", this.onclick, true);
  }

  /** Call with all data that comes from Python. */
  acknowledge({ receipt }, trigger) {
    Object.assign(this, { trigger, to: receipt.to, refused: receipt.refused });
    const waits = (edit) => receipt.client !== outbox.client || edit.number > receipt.applied;
    this.pending = (this.pending ?? outbox.edits.filter((edit) => edit.to === this.to)).filter(waits);
    setOutbox(outbox.edits.filter(waits));
    if (outbox.edits[0]?.number > outbox.sent) this.send();
    if (outbox.edits.length) return;
    outbox.leaving?.click();
    outbox.leaving = null;
  }

  /** Returns the edit's number, by which `refused` names it. */
  queue(edit) {
    setOutbox([...outbox.edits, { ...edit, to: this.to, number: ++outbox.count }]);
    this.pending.push(outbox.edits.at(-1));
    this.send();
    return outbox.count;
  }

  send() {
    if (!outbox.edits.length || document.querySelector(".stApp").dataset.testConnectionState !== "CONNECTED") return;
    Object.assign(outbox, { sent: outbox.count, sentAt: performance.now() });
    this.trigger("edits", { client: outbox.client, edits: outbox.edits, stored: window.qlearningTab?.stored, at: outbox.sentAt });
  }

  /** A link to another page waits for the edits, so that it never shows the work as it was before them. */
  holdLink(event) {
    const link = event.target.closest("a[href]");
    if (!outbox.edits.length || link?.origin !== location.origin || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    outbox.leaving = link;
    this.send();
  }
}

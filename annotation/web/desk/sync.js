const BATCH = 100;
const HEARTBEAT_MS = 10_000;
/** While work is scarce, pairs change hands more quickly. */
const SCARCE_HEARTBEAT_MS = 2000;
const RECOUNT_MS = 30_000;
const SOONEST_PAUSE_MS = 5 * 60_000;

/**
 * Keeps one person's queue and outbox in step with the server. It outlives Streamlit's reruns, and sends
 * the outbox from any page. `Desk` adds the keys, and `render()`.
 */
class SyncedDesk {
  constructor({ mode, url, html, setup, now }) {
    this.mode = mode;
    this.view = new View(html, mode);
    this.view.configure(setup);
    this.queue = new Queue();
    this.stopwatch = new Stopwatch();
    this.outbox = new Outbox(`${setup.uid}/${mode}`, (entry) => this.heardFromOtherTab(entry));
    this.courier = new Courier(url, setup.uid, this);
    this.courier.clockOffset = now - Date.now();
    /** For undo: the pairs answered in this tab, as they were before. */
    this.trail = [];
    this.progress = null;
    this.fetchedAt = this.countedAt = 0;
    addEventListener("pagehide", () => this.leave());
    addEventListener("beforeunload", (event) => {
      if (!this.outbox.durable && this.outbox.waiting.length) event.preventDefault();
    });
    document.addEventListener("visibilitychange", () => document.hidden || this.fetchNow());
  }

  get onScreen() {
    return this.view.root.isConnected;
  }

  /** `step` is what it adds to the number of pairs done. */
  send({ key, query_id, doc_id, answer }, action, step) {
    const seen = { grade_name: this.view.setup.grades[action.label]?.name, practice: answer !== null };
    this.outbox.add({ key, query_id, doc_id, step, ...seen, ...action }, this.courier.serverTime);
  }

  retry({ id }) {
    this.outbox.put({ ...this.outbox.entries.get(id), refused: undefined });
    this.renderStatus();
    this.courier.go();
  }

  discard({ id }) {
    this.outbox.remove(id);
    this.renderStatus();
  }

  // Coming and going.

  resume() {
    this.paused = false;
    this.stopwatch.stir();
    this.countedAt = 0;
    this.render();
    this.fetchNow();
  }

  /** Gives the pairs back. By the time the judge returns, they may be somebody else's. */
  pause() {
    this.leave();
    Object.assign(this, { paused: true, feedback: null, idle: null, queue: new Queue() });
    this.render();
  }

  leave() {
    // The browser finishes a small request after the tab has closed. The outbox keeps them all regardless.
    const actions = this.outbox.waiting.slice(0, 20);
    this.courier.post("exchange", { actions, leaving: true }, { keepalive: true }).catch(() => {});
    this.outbox.wakeOtherTabs();
  }

  fetchNow() {
    this.fetchedAt = 0;
    this.courier.go();
  }

  heardFromOtherTab(entry) {
    if (entry && entry.kind !== "undo") {
      this.queue.drop(entry.key);
      this.trail = this.trail.filter(({ pair }) => pair.key !== entry.key);
    }
    this.render();
    clearTimeout(this.soon);
    this.soon = setTimeout(() => this.fetchNow(), 500);
  }

  // The courier's client.

  get heartbeat() {
    const plenty =
      this.queue.pairs.length > 0.5 * this.view.setup.ahead && this.queue.share >= this.view.setup.ahead;
    return Math.min(plenty ? HEARTBEAT_MS : SCARCE_HEARTBEAT_MS, this.view.setup.lease / 3);
  }

  request() {
    const away = this.stopwatch.idleFor > Math.max(this.view.setup.lease, SOONEST_PAUSE_MS);
    if (!this.paused && (!this.onScreen || (away && !this.courier.trouble && !this.view.note.value)))
      this.pause();
    const actions = this.outbox.waiting.slice(0, BATCH);
    const due = this.queue.runsLow || this.surplus || Date.now() - this.fetchedAt >= this.heartbeat;
    if (this.paused || !due)
      return actions.length || this.courier.trouble ? { actions, leaving: this.paused } : null;
    this.queue.touched.clear();
    return {
      actions,
      wants_pairs: true,
      holding: this.queue.pairs.map((pair) => pair.key),
      passed: [...this.queue.passed].slice(-500),
      revision: this.view.setup.revision,
    };
  }

  receive(reply, request) {
    for (const entry of request.actions) {
      if (reply.saved.includes(entry.id)) this.outbox.remove(entry.id);
      else this.outbox.put({ ...entry, refused: reply.refused[entry.id] ?? "The server did not take it." });
      if (this.progress && reply.saved.includes(entry.id)) this.advance(this.progress, entry.step);
    }
    if (!reply.held || this.paused) return;
    if (reply.setup) this.view.configure(reply.setup);
    this.fetchedAt = Date.now();
    if (reply.idle !== this.idle) this.countedAt = 0;
    this.idle = reply.idle;
    this.queue.merge(reply, new Set(this.outbox.waiting.map((entry) => entry.key)));
    if (this.mode === "judge") {
      this.queue.passed.clear();
      this.queue.giveBackSurplus();
    }
    this.render();
    if (Date.now() - this.countedAt > RECOUNT_MS || this.progress?.left < this.queue.pairs.length - 1)
      this.recount();
  }

  get surplus() {
    return this.mode === "judge" && this.queue.passed.size > 0;
  }

  nextTripIn() {
    if (this.outbox.waiting.length || (this.surplus && !this.paused)) return 0;
    return this.paused ? Infinity : Math.max(50, this.fetchedAt + this.heartbeat - Date.now());
  }

  async recount() {
    if (this.counting) return;
    this.counting = true;
    this.countedAt = Date.now();
    this.progress = await this.courier.ask("progress").catch(() => this.progress);
    this.counting = false;
    this.renderStatus();
  }

  advance(progress, step = 0) {
    progress.done += step;
    progress.left = Math.max(0, progress.left - step);
    return progress;
  }

  renderStatus() {
    const { waiting, refused, durable } = this.outbox;
    this.view.showStatus(this.courier.trouble, waiting.length, refused.length, durable);
    this.view.showRefused(refused);
    const unsent = waiting.reduce((sum, entry) => sum + (entry.step ?? 0), 0);
    if (this.progress) this.view.showProgress(this.advance({ ...this.progress }, unsent));
  }
}

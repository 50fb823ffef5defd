const HEARTBEAT_MS = 10_000;
/** While work is scarce, pairs change hands more quickly. */
const SCARCE_HEARTBEAT_MS = 2000;
const RECOUNT_MS = 30_000;
const SOONEST_PAUSE_MS = 5 * 60_000;
const PARTING_BYTES = 30_000;
const EXCERPT = 40;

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
    this.outbox = Outbox.of(setup.uid, mode);
    this.outbox.onOtherTab.push((judgment) => this.heardFromOtherTab(judgment));
    /** The person's other desks, by their addresses. */
    this.elsewhere = new Map();
    /** By pair, the id of the last answer that this desk knows of. The server replaces no other unasked. */
    this.seen = new Map();
    this.connection = new Connection(url, setup.uid, this);
    this.connection.clockOffset = now - Date.now();
    /** For undo: the pairs judged in this tab, as they were before. */
    this.undoStack = [];
    this.progress = null;
    this.fetchedAt = this.countedAt = 0;
    addEventListener("pagehide", () => this.leave());
    // A private window forgets its storage when it closes, and Safari after a week.
    addEventListener("beforeunload", (event) => {
      if (this.everywhere.some(({ outbox }) => outbox.judgments.size)) event.preventDefault();
    });
    document.addEventListener("visibilitychange", () => document.hidden || this.fetchNow());
  }

  get onScreen() {
    return this.view.root.isConnected;
  }

  /** The queue's first pair, unless something else is shown. */
  get firstOnScreen() {
    return this.queue.current;
  }

  get signedOut() {
    return this.connection.trouble?.kind === "signed-out";
  }

  get whyIdle() {
    if (this.signedOut) return "You are signed out, so there are no pairs to show.";
    if (this.connection.trouble) return this.idle ?? "No pairs are left in this browser. More will come when the connection is back.";
    return this.idle ?? "Fetching pairs…";
  }

  /** `step` is what it adds to the number of pairs done. */
  send({ key, query_id, doc_id, wording, query, title, passage }, judgment, step) {
    const onScreen = { grade_name: this.view.setup.grades[judgment.label]?.name, seen: this.seen.get(key) ?? "" };
    // If the answer is refused, this tells the person which pair it was for.
    const excerpts = [query, title || passage].map((text) => shortened(text ?? "", EXCERPT));
    const sent = { key, query_id, doc_id, wording, step, excerpts, ...onScreen, ...judgment };
    this.seen.set(key, this.outbox.add(sent, this.connection.serverTime));
  }

  /** Waits until the server has every answer, or cannot be reached. */
  async allSent() {
    while (this.outbox.waiting.length && !this.connection.trouble) await new Promise((done) => setTimeout(done, 50));
  }

  /** Takes note of the answer that stands on a pair. Undo then leaves the pair alone, unless that is its own. */
  see(key, id) {
    if (this.seen.get(key) !== id) this.undoStack = this.undoStack.filter(({ pair }) => pair.key !== key);
    this.seen.set(key, id);
  }

  get everywhere() {
    return [this, ...this.elsewhere.values()];
  }

  watchOver(desks) {
    for (const desk of desks)
      if (desk.url !== this.connection.url && !this.elsewhere.has(desk.url))
        this.elsewhere.set(desk.url, new DeskElsewhere(desk, this));
    this.elsewhere.forEach(({ connection }) => connection.sync());
  }

  retry({ id }) {
    for (const { outbox, connection } of this.everywhere.filter((desk) => desk.outbox.judgments.has(id))) {
      outbox.retry(id, this.connection.serverTime);
      connection.sync();
    }
    this.renderStatus();
  }

  discard({ id }) {
    const key = this.outbox.judgments.get(id)?.key;
    if (key) this.see(key, "");
    this.everywhere.forEach(({ outbox }) => outbox.remove(id));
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
    this.paused = true;
    this.dropPairs();
    this.render();
  }

  /** For when the server holds none for this person any more. */
  dropPairs() {
    Object.assign(this, { feedback: null, idle: null, lastAnswer: null, queue: new Queue() });
  }

  leave() {
    // The browser finishes a small request after the tab has closed. The outbox keeps them all regardless.
    const request = { actions: this.outbox.batch(PARTING_BYTES), leaving: true };
    this.connection.post("exchange", request, { keepalive: true }).catch(() => {});
    this.outbox.wakeOtherTabs();
  }

  fetchNow() {
    this.fetchedAt = 0;
    this.connection.sync();
  }

  heardFromOtherTab(judgment) {
    if (judgment && judgment.kind !== "undo") {
      this.queue.drop(judgment.key);
      this.undoStack = this.undoStack.filter(({ pair }) => pair.key !== judgment.key);
    }
    this.render();
    clearTimeout(this.soon);
    this.soon = setTimeout(() => this.fetchNow(), 500);
  }

  // The connection's client.

  get heartbeat() {
    const plenty =
      this.queue.pairs.length > 0.5 * this.view.setup.ahead && this.queue.share >= this.view.setup.ahead;
    return Math.min(plenty ? HEARTBEAT_MS : SCARCE_HEARTBEAT_MS, this.view.setup.lease / 3);
  }

  request() {
    const away = this.stopwatch.idleFor > Math.max(this.view.setup.lease, SOONEST_PAUSE_MS);
    if (!this.paused && (!this.onScreen || (away && !this.connection.trouble && !this.view.note.value)))
      this.pause();
    const judgments = this.outbox.batch();
    const due = this.queue.runsLow || this.surplus || Date.now() - this.fetchedAt >= this.heartbeat;
    if (this.paused || !due)
      return judgments.length || this.connection.trouble ? { actions: judgments, leaving: this.paused } : null;
    this.queue.touched.clear();
    return {
      actions: judgments,
      wants_pairs: true,
      holding: this.queue.pairs.map((pair) => pair.key),
      passed: [...this.queue.passed].slice(-500),
      revision: this.view.setup.revision,
    };
  }

  receive(reply, request) {
    this.outbox.settle(request.actions, reply);
    for (const { id, step } of request.actions)
      if (this.progress && !reply.archived && reply.saved.includes(id)) this.advance(this.progress, step);
    if (reply.archived && !reply.held) this.fetchedAt = 0;
    if (!reply.held || this.paused) return;
    if (reply.setup) this.view.configure(reply.setup);
    this.fetchedAt = Date.now();
    if (reply.idle !== this.idle) this.countedAt = 0;
    // One who is left out may still correct an answer from History.
    if (this.view.setup.archived || (reply.stopped && !this.current?.judgment)) this.dropPairs();
    this.idle = reply.idle;
    this.queue.merge(reply, new Set(this.outbox.waiting.map((judgment) => judgment.key)), this.firstOnScreen);
    this.afterFetching(reply.pairs);
    this.render();
    if (Date.now() - this.countedAt > RECOUNT_MS || this.progress?.left < this.queue.pairs.length - 1)
      this.recount();
  }

  afterFetching() {}

  onTrouble() {
    if (this.signedOut) this.dropPairs();
    this.render();
  }

  get surplus() {
    return this.mode === "judge" && this.queue.passed.size > 0;
  }

  nextRequestIn() {
    if (this.outbox.waiting.length || (this.surplus && !this.paused)) return 0;
    return this.paused ? Infinity : Math.max(50, this.fetchedAt + this.heartbeat - Date.now());
  }

  async recount() {
    if (this.counting) return;
    this.counting = true;
    this.countedAt = Date.now();
    this.progress = await this.connection.ask("progress").catch(() => this.progress);
    this.counting = false;
    this.renderStatus();
  }

  advance(progress, step = 0) {
    progress.done += step;
    progress.left = Math.max(0, progress.left - step);
    return progress;
  }

  renderStatus() {
    const { waiting, durable } = this.outbox;
    const behind = this.everywhere.filter(({ outbox }) => outbox.waiting.length);
    const refused = this.everywhere.flatMap(({ outbox, project, mode }) =>
      outbox.refused.map((judgment) => ({ ...judgment, project, mode })),
    );
    const troubled = [this, ...behind].find(({ connection }) => connection.trouble);
    const trouble = troubled && { ...troubled.connection.trouble, project: troubled.project };
    const count = behind.reduce((sum, { outbox }) => sum + outbox.waiting.length, 0);
    this.view.showStatus(trouble, count, refused.length, durable, this.queue.pairs.length > 0);
    this.view.showRefused(refused);
    const unsent = waiting.reduce((sum, judgment) => sum + (judgment.step ?? 0), 0);
    if (this.progress) this.view.showProgress(this.advance({ ...this.progress }, unsent));
  }
}

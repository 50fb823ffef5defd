const BATCH = 100;
const BATCH_BYTES = 1_000_000;

/**
 * Judgments that the server has not confirmed. Each has its own key in localStorage, under its judge's
 * uid, so two tabs never overwrite each other and nobody's judgments are sent as someone else's.
 */
class Outbox {
  /** One for each desk, however many desks in this tab ask for it. */
  static of(uid, mode) {
    return ((window.annotationOutboxes ??= {})[`${uid}/${mode}`] ??= new Outbox(`${uid}/${mode}`));
  }

  constructor(name) {
    /** Each is called with the judgment that another tab has added, or with null. */
    this.onOtherTab = [];
    this.prefix = `annotation/${name}/`;
    this.judgments = new Map();
    this.lastAt = 0;
    this.durable = true;
    this.persist(() =>
      Object.keys(localStorage).forEach((key) => this.adopt(key, localStorage.getItem(key))),
    );
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(this.prefix)) return;
      const judgment = this.adopt(key, newValue);
      this.onOtherTab.forEach((listener) => listener(judgment));
    });
  }

  /** Oldest first. */
  get waiting() {
    return [...this.judgments.values()].filter(({ refused }) => !refused).sort((a, b) => a.made_at - b.made_at);
  }

  /** The oldest that are waiting: at least one, and as many as fit into a request of about so many bytes. */
  batch(bytes = BATCH_BYTES) {
    let size = 0;
    const fits = (judgment, place) => (size += 3 * JSON.stringify(judgment).length) <= bytes || !place;
    return this.waiting.slice(0, BATCH).filter(fits);
  }

  get refused() {
    return [...this.judgments.values()].filter((judgment) => judgment.refused);
  }

  /** `now` is by the server's clock, so that judgments from two devices fall in order. Returns its id. */
  add(judgment, now) {
    // crypto.randomUUID is missing on plain HTTP.
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
    this.put({ ...judgment, id, made_at: Math.max(Math.round(now), this.lastAt + 1) });
    return id;
  }

  /** Follows the server's reply to these. One that it refused stays, with the reason. */
  settle(sent, { saved, refused, unseen }) {
    for (const judgment of sent) {
      const { id } = judgment;
      if (saved.includes(id)) this.remove(id);
      else if (this.judgments.has(id))
        this.put({ ...judgment, refused: refused[id] ?? "The server did not accept it.", unseen: unseen[id] });
    }
  }

  /** Sends a refused one again. If it met an answer that the person had not seen, it now replaces that. */
  retry(id, now) {
    const { refused, unseen, ...judgment } = this.judgments.get(id);
    this.put(unseen ? { ...judgment, seen: unseen, made_at: Math.round(now) } : judgment);
  }

  put(judgment) {
    this.remember(judgment);
    this.persist(() => localStorage.setItem(this.prefix + judgment.id, JSON.stringify(judgment)));
  }

  remove(id) {
    this.judgments.delete(id);
    this.persist(() => localStorage.removeItem(this.prefix + id));
  }

  /** Tells this judge's other tabs to speak to the server now. */
  wakeOtherTabs() {
    this.persist(() => {
      localStorage.setItem(this.prefix, "null");
      localStorage.removeItem(this.prefix);
    });
  }

  adopt(key, value) {
    if (!key.startsWith(this.prefix)) return null;
    const judgment = JSON.parse(value);
    if (judgment) this.remember(judgment);
    else this.judgments.delete(key.slice(this.prefix.length));
    return judgment;
  }

  remember(judgment) {
    this.judgments.set(judgment.id, judgment);
    this.lastAt = Math.max(this.lastAt, judgment.made_at);
  }

  /** Storage may be full or turned off. Judgments then live in this tab alone, and the desk says so. */
  persist(change) {
    try {
      change();
    } catch {
      this.durable = false;
    }
  }
}

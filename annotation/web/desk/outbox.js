/**
 * Answers that the server has not confirmed. Each has its own entry in localStorage, under its judge's
 * uid, so two tabs never overwrite each other and nobody's answers are sent as someone else's.
 */
class Outbox {
  constructor(name, onOtherTab) {
    this.prefix = `annotation/${name}/`;
    this.entries = new Map();
    this.lastAt = 0;
    this.durable = true;
    this.persist(() =>
      Object.keys(localStorage).forEach((key) => this.adopt(key, localStorage.getItem(key))),
    );
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) onOtherTab(this.adopt(key, newValue));
    });
  }

  /** Oldest first. */
  get waiting() {
    return [...this.entries.values()].filter((entry) => !entry.refused).sort((a, b) => a.made_at - b.made_at);
  }

  get refused() {
    return [...this.entries.values()].filter((entry) => entry.refused);
  }

  /** `now` is by the server's clock, so that answers from two devices fall in order. */
  add(action, now) {
    // crypto.randomUUID is missing on plain HTTP.
    const id = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("-");
    this.put({ ...action, id, made_at: Math.max(Math.round(now), this.lastAt + 1) });
  }

  put(entry) {
    this.remember(entry);
    this.persist(() => localStorage.setItem(this.prefix + entry.id, JSON.stringify(entry)));
  }

  remove(id) {
    this.entries.delete(id);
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
    const entry = JSON.parse(value);
    if (entry) this.remember(entry);
    else this.entries.delete(key.slice(this.prefix.length));
    return entry;
  }

  remember(entry) {
    this.entries.set(entry.id, entry);
    this.lastAt = Math.max(this.lastAt, entry.made_at);
  }

  /** Storage may be full or turned off. Answers then live in this tab alone, and the desk says so. */
  persist(change) {
    try {
      change();
    } catch {
      this.durable = false;
    }
  }
}

/** What flies past in less time than this has not been seen. */
const GLANCE_MS = 150;

/** Knows which items have been on screen: both their top and their bottom, at once or one after the other. */
class Sightings {
  constructor(onChange) {
    this.edges = new Map();
    /** By edge, since when it is on screen. */
    this.since = new Map();
    this.seen = new Set();
    this.observer = new IntersectionObserver((entries) => {
      entries.forEach((entry) => this.note(entry));
      onChange();
    });
  }

  /** Adds an unseen mark at the top and at the bottom of the node, which must be positioned. */
  watch(key, node) {
    const edges = ["top", "bottom"].map((side) => element("span", { className: `desk-edge desk-edge-${side}` }));
    node.append(...edges);
    edges.forEach((edge) => this.observer.observe(edge));
    this.edges.set(key, edges);
  }

  note({ target, isIntersecting, time }) {
    if (isIntersecting) return void this.since.set(target, time);
    if (time - this.since.get(target) >= GLANCE_MS) this.seen.add(target);
    this.since.delete(target);
  }

  has(key) {
    return !!this.edges.get(key)?.every((edge) => this.seen.has(edge) || this.since.has(edge));
  }

  stop() {
    this.observer.disconnect();
  }
}

/** A longer stillness than this is a break, and only this much of it counts as reading. */
const IDLE_MS = 60_000;

/** Time spent on one pair, without the time in which the tab was hidden or nobody stirred. */
class Stopwatch {
  constructor() {
    this.lastStir = Date.now();
    this.restart();
    for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "touchmove"]) {
      addEventListener(type, () => this.stir(), { capture: true, passive: true });
    }
    document.addEventListener("visibilitychange", () => this.tally(document.hidden));
  }

  get idleFor() {
    return Date.now() - this.lastStir;
  }

  restart() {
    this.spent = 0;
    this.since = performance.now();
  }

  read() {
    this.tally(true);
    return Math.round(this.spent);
  }

  /** Takes one of so many even shares of the time so far, and leaves the others on the watch. */
  takeShare(shares) {
    const share = Math.round(this.read() / Math.max(1, shares));
    this.spent -= share;
    return share;
  }

  stir() {
    this.lastStir = Date.now();
    this.tally(true);
  }

  tally(wasVisible) {
    const now = performance.now();
    if (wasVisible) this.spent += Math.min(now - this.since, IDLE_MS);
    this.since = now;
  }
}

/** The pairs fetched ahead. Nothing that the server says takes away the one that is on screen. */
class Queue {
  constructor() {
    this.pairs = [];
    this.held = new Set();
    this.share = Infinity;
    /** Keys to tell the server of: given back to other judges or, in review, put off. */
    this.passed = new Set();
    /** Keys judged since the last request left, which its reply knows nothing of. */
    this.touched = new Set();
  }

  get current() {
    return this.pairs[0];
  }

  get runsLow() {
    return this.pairs.length <= 0.75 * this.share;
  }

  drop(key) {
    this.touched.add(key);
    this.pairs = this.pairs.filter((pair) => pair.key !== key);
  }

  putFirst(pair) {
    this.drop(pair.key);
    this.pairs.unshift(pair);
  }

  /** Follows the server's list of what is held. `unsent` are the keys that are still in the outbox. */
  merge({ held, pairs, share }, unsent, onScreen) {
    const fresh = new Map(pairs.map((pair) => [pair.key, pair]));
    const changedHere = (key) => this.touched.has(key) || unsent.has(key);
    this.held = new Set(held);
    const kept = this.pairs
      .filter((pair) => pair === onScreen || this.held.has(pair.key) || changedHere(pair.key))
      .map((pair) => (pair === onScreen ? pair : (fresh.get(pair.key) ?? pair)));
    const have = new Set(kept.map((pair) => pair.key));
    this.pairs = [...kept, ...pairs.filter((pair) => !have.has(pair.key) && !changedHere(pair.key))];
    this.share = share;
  }

  /**
   * Keeps no more than this judge's share, so that the others have work too. With `wholeQueries`, it also keeps
   * the rest of each query in that share, and of the query of the pair `listed`.
   */
  giveBackSurplus(wholeQueries, listed) {
    const reserved = this.pairs.filter((pair) => this.held.has(pair.key));
    const kept = new Set(wholeQueries ? [listed, ...reserved.slice(0, this.share)].map((pair) => pair?.query_id) : []);
    const surplus = new Set(reserved.slice(this.share).filter((pair) => !kept.has(pair.query_id)));
    surplus.forEach((pair) => this.passed.add(pair.key));
    this.pairs = this.pairs.filter((pair) => !surplus.has(pair));
  }
}

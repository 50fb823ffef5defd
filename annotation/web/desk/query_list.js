/** One query's pairs as a list: those that are open, and afterwards the judge's answers by grade. */
class QueryList {
  /** `answers` has the judge's own answers to this query by key, each as a pair with its `judgment`. */
  constructor(first, answers) {
    Object.assign(this, { first, answers });
    /** By key, in the queue's order, which says nothing of rank. None is taken out, so nothing moves under a finger. */
    this.pairs = new Map();
    this.open = new Set();
    this.skipped = new Set();
    /** The key of the pair that a key would grade, or null. */
    this.cursor = first.key;
    /** Whether all are done and grouped by grade. Pairs that come after that wait for the next list. */
    this.checking = false;
  }

  /** A practice pair is shown alone, with its answer. */
  takes(pair) {
    return queryName(pair) === queryName(this.first) && pair.answer === null;
  }

  follow(queue) {
    const waiting = queue.pairs.filter((pair) => this.takes(pair));
    if (!this.checking) this.add(waiting);
    this.open = new Set(waiting.map(({ key }) => key).filter((key) => this.pairs.has(key)));
    if (!this.checking && !this.open.size) {
      this.checking = true;
      // A digit that was meant for one more pair must not change an answer.
      if (this.pairs.size) this.cursor = null;
    }
    if (this.checking) this.add(this.answers.values());
    else if (this.answers.has(this.cursor)) this.add([this.answers.get(this.cursor)]); // From History, or Undo.
    if (!this.pairs.has(this.cursor)) this.cursor = this.checking ? null : [...this.open][0];
  }

  add(pairs) {
    for (const pair of pairs) if (!this.pairs.has(pair.key)) this.pairs.set(pair.key, { ...pair, judgment: undefined });
  }

  /** Takes the server's newer versions of its pairs, after a lead has edited the query or changed what is shown. */
  renew(pairs) {
    for (const pair of pairs) {
      const known = this.takes(pair) && this.pairs.get(pair.key);
      if (known && JSON.stringify(known) !== JSON.stringify(pair)) this.pairs.set(pair.key, (this.first = pair));
    }
  }

  /** It has nothing to check. One that a lead has taken away stays, or the next key would grade a pair unseen. */
  get isSpent() {
    return this.checking && !this.answers.size && [...this.pairs.keys()].every((key) => this.skipped.has(key));
  }

  /** With its `judgment`, if it has one. */
  pair(key) {
    return (!this.open.has(key) && this.answers.get(key)) || this.pairs.get(key);
  }

  get current() {
    return this.pair(this.cursor);
  }

  /** As `[grade, keys]`, the highest first, and `null` for those with no grade. While some are open, one `undefined` has all. */
  get groups() {
    if (!this.checking) return [[undefined, [...this.pairs.keys()]]];
    const groups = new Map();
    for (const key of this.pairs.keys()) {
      const grade = this.pair(key).judgment?.label ?? null;
      if (!groups.has(grade)) groups.set(grade, []);
      groups.get(grade).push(key);
    }
    return [...groups].sort(([a], [b]) => (b ?? -1) - (a ?? -1));
  }

  get keys() {
    return this.groups.flatMap(([, keys]) => keys);
  }

  /** Where the cursor goes once this pair is answered: to the next open one or, when checking, to its neighbour. */
  after(key) {
    const { keys } = this;
    const place = keys.indexOf(key);
    if (this.checking) return keys[place + 1] ?? null;
    return [...keys.slice(place + 1), ...keys.slice(0, place)].find((each) => this.open.has(each)) ?? null;
  }
}

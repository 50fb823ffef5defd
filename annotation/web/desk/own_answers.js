/** A reworded query is another query. */
const queryName = ({ query_id, wording }) => `${wording}/${query_id}`;

/** The judge's answers that stand, as far as this tab knows them. Each is a pair with its `judgment`. */
class OwnAnswers {
  constructor(desk) {
    this.desk = desk;
    this.byQuery = new Map();
    /** The keys that were answered since the server was last asked, of which its reply may know nothing. */
    this.changed = new Set();
  }

  /** Those for this pair's query, by key. */
  forQueryOf(pair) {
    if (!this.byQuery.has(queryName(pair))) this.byQuery.set(queryName(pair), new Map());
    return this.byQuery.get(queryName(pair));
  }

  /** Follows a judgment that was sent. A skip, an undo and practice leave no answer. */
  note(pair, judgment) {
    this.changed.add(pair.key);
    const stands = ["label", "cannot"].includes(judgment.kind) && pair.answer === null;
    if (stands) this.forQueryOf(pair).set(pair.key, { ...pair, judgment });
    else this.forQueryOf(pair).delete(pair.key);
  }

  /** Adds what was answered for the list's query before a reload, or on another device. Offline it adds nothing. */
  async load(list) {
    const { desk } = this;
    const changed = (this.changed = new Set());
    await desk.allSent();
    for (let offset = 0, more = true; more && list === desk.list; ) {
      const asked = desk.connection.ask("answers", { query_id: list.first.query_id, offset });
      const { pairs = [] } = await asked.catch(() => ({}));
      if (changed !== this.changed) return; // A later call has taken over.
      for (const pair of pairs)
        if (list.takes(pair) && !changed.has(pair.key) && !list.open.has(pair.key)) {
          desk.see(pair.key, pair.judgment.id);
          list.answers.set(pair.key, pair);
        }
      if (pairs.length) desk.render();
      [offset, more] = [offset + pairs.length, pairs.at(-1)?.older];
    }
  }
}

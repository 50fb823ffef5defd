/** The judge's desk, which shows one pair or, as a list, a whole query. */
class JudgingDesk extends Desk {
  constructor(data) {
    super(data);
    this.choices = new Drafts("view", data.setup.uid, data.mode);
    this.wholeQueries = !!this.choices.get("list");
    this.answers = new OwnAnswers(this);
    /** The query on screen as a `QueryList`, a pair that is shown alone in front of it, and whether R waits for a grade. */
    [this.list, this.alone, this.askingRest] = [null, null, false];
    /** Runs for as long as one list follows another. */
    this.listWatch = new Stopwatch();
    this.view.items.addEventListener("scroll", () => this.followScrolling());
  }

  get current() {
    return this.list ? (this.alone ?? this.list.current) : super.current;
  }

  get isListing() {
    return !!this.list && !this.alone;
  }

  /** The open pairs that have been on screen. */
  get rest() {
    return [...this.list.open].filter((key) => this.listView.sightings.has(key));
  }

  get firstOnScreen() {
    return this.list ? undefined : super.firstOnScreen;
  }

  /** A list has loaded its own images. */
  get pairsAhead() {
    return super.pairsAhead.filter(({ key }) => !this.list?.pairs.has(key));
  }

  /** In a list, a tap on one item and then on another is no double tap, unless the first moved them. */
  scene(target) {
    const isOnItem = this.isListing && !this.list.checking && target.closest(".desk-item");
    return [isOnItem ? null : this.current, this.feedback, this.isListing && this.list.groups.join(), this.askingRest];
  }

  // Opening and closing a list.

  toggleList() {
    const { current } = this;
    const pair = current ?? (this.feedback ? null : this.undoStack.at(-1)?.pair);
    const canList = pair?.answer === null && !this.view.setup.archived && !this.signedOut;
    this.wholeQueries = canList || this.list ? !this.isListing : !this.wholeQueries;
    this.choices.set("list", this.wholeQueries ? "yes" : "");
    if (!this.wholeQueries) {
      const waiting = this.queue.pairs.find(({ key }) => key === current?.key);
      if (waiting) this.queue.putFirst(waiting);
      this.closeList();
    } else if (canList) {
      if (current?.judgment) this.answers.note(current, current.judgment);
      this.openList(pair);
    }
    this.render();
    if (this.list?.cursor) this.listView.reveal(this.list.cursor);
    this.fetchNow();
  }

  /** Keeps the list if it is of the pair's query, and puts the cursor on the pair. */
  openList(pair) {
    this.queue.pairs = this.queue.pairs.filter(({ judgment }) => !judgment);
    if (!this.list?.takes(pair)) {
      this.closeList();
      this.list = new QueryList(pair, this.answers.forQueryOf(pair));
      this.listView = new ListView(this.view, this.list, () => this.isListing && this.render());
      this.answers.load(this.list);
    }
    this.list.cursor = pair.key;
    this.alone = null;
  }

  closeList() {
    this.listView?.close();
    Object.assign(this, { list: null, listView: null, alone: null, askingRest: false });
  }

  dropPairs() {
    super.dropPairs();
    this.closeList();
  }

  onward() {
    if (this.list?.checking) this.closeList();
    super.onward();
  }

  // Moving in it.

  pickItem({ key }) {
    this.list.cursor = key;
    this.askingRest = false;
    this.render();
  }

  moveCursor(across, down) {
    const { list, listView } = this;
    const { keys, cursor } = list;
    const next = down ? listView.inNextRow(cursor, down) : keys[keys.indexOf(cursor) + across];
    const key = cursor === null ? keys.find((each) => listView.isInView(each)) : next;
    if (key) this.pickItem({ key });
    // At either end, the arrows still scroll a long passage.
    if (key) listView.reveal(key);
    else this.view.items.scrollBy(0, 0.25 * down * this.view.items.clientHeight);
  }

  followScrolling() {
    const { list, listView } = this;
    if (!this.isListing || list.checking || document.activeElement === this.view.note) return;
    if (listView.isInView(list.cursor)) return;
    const key = list.keys.find((each) => list.open.has(each) && listView.isInView(each));
    if (!key) return;
    list.cursor = key;
    this.render();
  }

  /** A key never answers a pair that is out of sight. It brings the pair back instead. */
  isInSight() {
    if (!this.isListing || !this.current || this.listView.isInView(this.list.cursor)) return true;
    this.listView.reveal(this.list.cursor);
    return false;
  }

  showAlone(pair) {
    Object.assign(this, { alone: pair, askingRest: false });
    this.render();
  }

  reopen(pair) {
    if (this.list) this.showAlone(pair);
    else super.reopen(pair);
  }

  leaveAsIs() {
    if (!this.list) return super.leaveAsIs();
    if (this.alone?.judgment) this.evidenceDrafts.forget(this.alone.key);
    const wasAlone = this.alone;
    this.showAlone(null);
    if (wasAlone && this.list?.cursor) this.listView.reveal(this.list.cursor);
  }

  // Answering.

  grade({ grade }) {
    if (!this.isListing) return super.grade({ grade });
    if (grade >= this.view.setup.grades.length) return;
    if (this.askingRest) this.giveRest(+grade);
    else if (this.current && this.isInSight()) this.gradeCurrent(+grade);
  }

  gradeItem({ key, grade }) {
    this.pickItem({ key });
    if (this.current.judgment?.label === +grade) return;
    this.staysPut = true; // The list must not scroll under the finger.
    this.gradeCurrent(+grade);
    this.staysPut = false;
  }

  gradeCurrent(label) {
    if (!this.marker.lacksEvidenceFor(label, this.current)) return this.give(label);
    this.showAlone(this.current);
    super.grade({ grade: label });
  }

  gradeRest() {
    if (!this.isListing || this.list.checking) return;
    this.askingRest = !this.askingRest;
    this.render();
  }

  giveRest(label) {
    const { list, listView } = this;
    const pairs = this.rest.map((key) => list.pair(key));
    this.askingRest = false;
    if (pairs.some((pair) => this.marker.lacksEvidenceFor(label, pair))) {
      this.view.showLast("That grade needs evidence, so give it to one pair at a time.");
      return this.render();
    }
    for (const [place, pair] of pairs.entries()) {
      const note = this.drafts.get(pair.key) ?? pair.note ?? "";
      const time = this.shareOfTime(pairs.length - place);
      this.answer(pair, { kind: "label", label, note, evidence: this.marker.keptFor(pair), ...time }, note);
      this.lastAnswer.batch = pairs;
    }
    if (pairs.length) this.view.showLast(`Last: ${this.view.words({ label })} for ${plural(pairs.length, "pair")}`);
    list.cursor = list.keys.find((key) => list.open.has(key) && !list.answers.has(key)) ?? null;
    this.afterAnswering();
    if (list.cursor) listView.reveal(list.cursor, true);
  }

  /** A list is read as a whole, so its time is shared among the pairs that have been seen and are still open. */
  shareOfTime(pairs) {
    return { spent_ms: this.listWatch.takeShare(pairs), in_list: true };
  }

  record(pair, judgment) {
    const { list, listView } = this;
    if (!list) return super.record(pair, judgment);
    const evidence = this.alone ? this.marker.quotes : this.marker.keptFor(pair);
    const staysPut = this.staysPut && !this.alone;
    if (pair.key === list.cursor) list.cursor = list.checking && staysPut ? null : list.after(pair.key);
    this.alone = null;
    super.record(pair, { evidence, ...this.shareOfTime(this.rest.length), ...judgment });
    if (list === this.list && list.cursor && !staysPut) listView.reveal(list.cursor);
  }

  send(pair, judgment, step) {
    super.send(pair, judgment, step);
    this.answers.note(pair, judgment);
    if (judgment.kind === "skip") this.list?.skipped.add(pair.key);
  }

  discard({ id }) {
    const judgment = this.outbox.judgments.get(id);
    if (judgment) this.answers.forQueryOf(judgment).delete(judgment.key);
    super.discard({ id });
    if (this.list) this.answers.load(this.list);
    this.render();
  }

  skip() {
    if (this.isInSight()) super.skip();
  }

  cannot() {
    if (this.isInSight()) super.cannot();
  }

  mark() {
    if (this.isListing && this.current) this.showAlone(this.current);
    super.mark();
  }

  unmark() {
    if (!this.isListing) super.unmark();
  }

  undo() {
    if (this.askingRest) return this.gradeRest();
    super.undo();
    if (this.isListing && this.list.cursor) this.listView.reveal(this.list.cursor);
  }

  /** What one key gave to many pairs, one key takes back. */
  takeBack(last) {
    const undone = [last];
    while (last.batch && this.undoStack.at(-1)?.batch === last.batch) undone.push(this.undoStack.pop());
    undone.forEach((each) => super.takeBack(each));
    if (last.batch) this.view.showLast(`Undone: ${this.view.words(last.judgment)} for ${plural(undone.length, "pair")}`);
    const { pair } = undone.at(-1);
    if (!this.wholeQueries || pair.answer !== null) return this.closeList();
    this.openList(pair);
    if (!pair.judgment) this.list.checking = false;
  }

  // Keeping in step.

  request() {
    const request = super.request();
    return request?.wants_pairs ? { ...request, whole_queries: this.wholeQueries } : request;
  }

  afterFetching(pairs) {
    this.list?.renew(pairs);
    if (this.listView && this.listView.scale !== JSON.stringify(this.view.setup.grades)) this.closeList();
    this.queue.passed.clear();
    this.queue.giveBackSurplus(this.wholeQueries, this.list?.first);
  }

  followQueue() {
    const { list } = this;
    const wasChecking = list?.checking;
    list?.follow(this.queue);
    // Those that left the list unanswered may have been answered on another device.
    if (list?.checking && !wasChecking && list.answers.size < list.pairs.size) this.answers.load(this.list);
    if (list?.isSpent && !this.alone) this.closeList();
    const next = super.current;
    if (this.list || !this.wholeQueries || next?.answer !== null || next.judgment) return;
    this.openList(next);
    this.list.follow(this.queue);
  }

  draw() {
    this.followQueue();
    if (!this.hadList) this.listWatch.restart();
    this.hadList = !!this.list;
    if (this.list?.checking) this.askingRest = false;
    this.view.showListChoice(this.wholeQueries, this.isListing);
    if (this.isListing) return this.drawList();
    this.drawn = null;
    super.draw();
  }

  drawList() {
    const { list, view, current: pair } = this;
    const isNew = list !== this.drawn?.list || list.first !== this.drawn.first;
    const newQuery = isNew && view.showQuery(list.first);
    this.marker.reset();
    if (isNew || pair !== this.drawn.pair) view.showPicked(pair, pair && this.drafts.get(pair.key), newQuery);
    this.listView.show(this.rest.length, this.askingRest);
    if (newQuery) view.queryCard.scrollTop = 0;
    [this.drawn, this.shown] = [{ list, first: list.first, pair }, null];
  }
}

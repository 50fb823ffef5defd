/** What the person's keys and taps do. `JudgingDesk` and `ReviewDesk` add what only they have. */
class Desk extends SyncedDesk {
  constructor(data) {
    super(data);
    this.panels = new Panels(this.view);
    this.drafts = new Drafts("draft", data.setup.uid, data.mode);
    this.evidenceDrafts = new Drafts("evidence", data.setup.uid, data.mode);
    this.marker = new Marker(this.view, this.evidenceDrafts);
    this.pointer = new Pointer(this);
    this.view.note.oninput = () => this.current && this.drafts.set(this.current.key, this.view.note.value);
    addEventListener("keydown", (event) => this.onScreen && onKey(this, event), true);
    this.taps = new Taps(this);
  }

  /** The pair that a key would judge. */
  get current() {
    return this.feedback || this.paused ? undefined : this.queue.current;
  }

  get pairsAhead() {
    return this.queue.pairs;
  }

  /** What a tap would meet. `Taps` compares it before and after one. */
  scene() {
    return [this.current, this.feedback];
  }

  mount(parent) {
    if (this.view.root.parentNode === parent) return;
    this.panels.close(); // A dialog that has left the page stays open, but Esc no longer closes it.
    parent.replaceChildren(this.view.root);
    this.view.foldSidebar();
    this.view.fitWindow();
    this.view.root.focus({ preventScroll: true });
    this.resume();
  }

  grade({ grade }) {
    const pair = this.current;
    if (!pair || grade >= this.view.setup.grades.length) return;
    if (this.marker.lacksEvidenceFor(+grade, pair, this.marker.stretches)) this.marker.startPicking(+grade);
    else this.give(+grade);
  }

  give(label) {
    const pair = this.current;
    if (pair.answer !== null) this.feedback = { pair, given: label };
    this.record(pair, { kind: this.kindOfLabel(pair), label });
  }

  kindOfLabel() {
    return "label";
  }

  /** Marks what is selected or, if nothing new is, shows or hides the sentences' letters. */
  mark() {
    const { marker } = this;
    if (!this.current) return;
    const selected = this.view.passageView.selected() ?? this.pointer.selectedAtPress;
    this.pointer.press = null;
    getSelection().removeAllRanges();
    if (selected && !this.pointer.isDragged(selected)) marker.add(selected);
    else if (marker.picking) marker.stopPicking();
    else marker.startPicking();
  }

  /** Marks or unmarks a sentence by key. Unless `more` follow, that ends the picking and gives a pending grade. */
  pick(sentence, more) {
    const { marker } = this;
    if ((sentence && !marker.toggle(sentence)) || more) return;
    if (marker.pending === null) marker.stopPicking();
    else this.grade({ grade: marker.pending });
  }

  whole() {
    const { marker } = this;
    if (!this.current) return;
    const fits = marker.set([[0, marker.text.length]]);
    if (marker.pending === null) return void (fits && marker.stopPicking());
    if (!fits) marker.set([]); // A label without evidence stands for its whole passage too.
    this.give(marker.pending);
  }

  unmark() {
    if (this.current) this.marker.set([]);
  }

  skip() {
    const pair = this.current;
    if (pair?.judgment) this.leaveAsIs();
    else if (pair) this.putOff(pair);
  }

  putOff(pair) {
    this.record(pair, { kind: "skip" });
  }

  cannot() {
    const pair = this.current;
    const withReason = (reason) => {
      const note = [reason, this.view.note.value].filter(Boolean).join(". ");
      if (this.current === pair) this.record(pair, { kind: "cannot", note });
    };
    if (pair) this.panels.cannot(withReason);
  }

  undo() {
    if (this.view.setup.archived || this.signedOut) return;
    if (this.current && this.marker.pending !== null) return this.marker.stopPicking();
    if (!this.undoStack.length) return this.view.showLast("There is nothing to undo. Older answers are in History.");
    this.feedback = this.lastAnswer = null;
    this.takeBack(this.undoStack.pop());
    this.render();
    this.connection.sync();
  }

  takeBack({ pair, judgment, draft }) {
    const { kind = "undo", label, note, evidence } = pair.judgment ?? {};
    this.send(pair, { kind, label, note, evidence }, pair.judgment || judgment.kind === "skip" ? 0 : -1);
    this.view.showLast(`Undone: ${this.view.words(judgment)}`);
    this.drafts.set(pair.key, draft);
    if (!pair.judgment) this.evidenceDrafts.set(pair.key, JSON.stringify(judgment.evidence));
    this.queue.putFirst(pair);
  }

  note() {
    if (!this.current) return;
    this.view.note.hidden = false;
    this.view.note.focus();
  }

  guidelines() {
    this.panels.guidelines();
  }

  history() {
    const find = async (search, offset) => {
      await this.allSent(); // What was judged a moment ago belongs in it.
      return (await this.connection.ask("history", { search, offset })).pairs;
    };
    this.panels.history(find, (pair) => {
      if (this.view.setup.archived) return;
      this.leaveAsIs();
      this.see(pair.key, pair.judgment.id);
      this.evidenceDrafts.forget(pair.key); // One from before another tab answered would hide what is saved.
      this.feedback = null;
      this.reopen(pair);
      this.render();
    });
  }

  /** Puts a pair from History on screen. */
  reopen(pair) {
    this.queue.putFirst(pair);
  }

  leaveAsIs() {
    if (!this.current?.judgment) return;
    this.evidenceDrafts.forget(this.current.key);
    this.queue.drop(this.current.key);
    this.render();
  }

  onward() {
    this.feedback = null;
    this.render();
  }

  close() {
    this.panels.close();
  }

  /** Answers the pair on screen, with its note and its marks. */
  record(pair, judgment) {
    const [note, evidence] = [this.view.note.value, this.marker.quotes];
    this.answer(pair, { note, evidence, spent_ms: this.stopwatch.read(), ...judgment }, note);
    this.afterAnswering();
  }

  /** Puts a judgment in the outbox and on the undo stack. `draft` is the note as it was typed. */
  answer(pair, judgment, draft) {
    this.send(pair, judgment, pair.judgment || judgment.kind === "skip" ? 0 : 1);
    this.lastAnswer = { pair: { ...pair }, answered: { ...pair, judgment }, judgment, draft };
    this.undoStack.push(this.lastAnswer);
    if (judgment.kind !== "skip") for (const drafts of [this.drafts, this.evidenceDrafts]) drafts.forget(pair.key);
    const quotes = judgment.evidence.length ? `, ${plural(judgment.evidence.length, "quote")}` : "";
    this.view.showLast(`Last: ${this.view.words(judgment)}${quotes}`);
    this.queue.drop(pair.key);
  }

  afterAnswering() {
    this.render();
    afterFrame(() => this.connection.sync()); // The answer is in the outbox already.
  }

  render() {
    this.renderStatus(); // First, since `draw` ends by scrolling, and a change after that costs a second layout.
    this.draw();
    loadImagesAhead(this.pairsAhead);
    afterFrame(() => this.view.prepareNextQuery(this.pairsAhead));
  }

  draw() {
    const pair = this.current;
    if (this.feedback) this.view.showFeedback(this.feedback.pair, this.feedback.given);
    else if (this.paused)
      this.view.showIdle("Paused, so that other judges can take your pairs. Press any key or tap to continue.");
    else if (!pair) this.view.showIdle(this.whyIdle);
    else if (pair !== this.shown) {
      const newQuery = this.view.showPair(pair, this.drafts.get(pair.key));
      this.marker.open(pair);
      this.view.scrollToStart(newQuery);
      this.stopwatch.restart();
    }
    this.shown = pair;
  }
}

export default function ({ data, parentElement }) {
  const desks = (window.annotationDesks ??= {});
  const setup = JSON.parse(data.setup);
  const Kind = data.mode === "review" ? ReviewDesk : JudgingDesk;
  const desk = (desks[`${setup.uid}/${data.mode}`] ??= new Kind({ ...data, setup }));
  // Streamlit keeps its stylesheet in the same parent, so the desk gets a place of its own there.
  desk.mount(
    parentElement.querySelector(".desk-place") ??
      parentElement.appendChild(element("div", { className: "desk-place" })),
  );
  desk.watchOver(JSON.parse(data.desks));
  return () => setTimeout(() => desk.onScreen || desk.connection.sync());
}

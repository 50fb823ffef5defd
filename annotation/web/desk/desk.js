/** What the person's keys and taps do. */
class Desk extends SyncedDesk {
  constructor(data) {
    super(data);
    this.panels = new Panels(this.view);
    addEventListener("keydown", (event) => this.onScreen && onKey(this, event), true);
    this.view.root.addEventListener("click", (event) => onClick(this, event));
  }

  /** The pair that a key would answer. */
  get current() {
    return this.feedback || this.paused ? undefined : this.queue.current;
  }

  mount(parent) {
    if (this.view.root.parentNode === parent) return;
    parent.replaceChildren(this.view.root);
    this.view.fitWindow();
    this.view.root.focus({ preventScroll: true });
    this.resume();
  }

  grade({ grade }) {
    const pair = this.current;
    if (!pair || grade >= this.view.setup.grades.length) return;
    const kind =
      this.mode === "judge" ? "label" : this.view.promote.ariaPressed === "true" ? "gold" : "review";
    if (pair.answer !== null) this.feedback = { pair, given: +grade };
    this.answer({ kind, label: +grade });
  }

  skip() {
    const pair = this.current;
    if (pair?.said) return this.leaveAsIs();
    if (pair && this.mode === "judge") return this.answer({ kind: "skip" });
    if (!pair) return;
    this.queue.passed.add(pair.key);
    this.queue.pairs.push(this.queue.pairs.shift());
    this.render();
  }

  cannot() {
    const pair = this.current;
    const answer = (reason) => {
      const note = [reason, this.view.note.value].filter(Boolean).join(". ");
      if (this.current === pair) this.answer({ kind: "cannot", note });
    };
    if (pair) this.panels.cannot(answer);
  }

  undo() {
    const { pair, said } = this.trail.pop() ?? {};
    if (!pair)
      return void (this.view.last.textContent = "Nothing to undo here. Older answers are in History.");
    this.feedback = null;
    const { kind = "undo", label, note } = pair.said ?? {};
    this.send(pair, { kind, label, note }, pair.said || said.kind === "skip" ? 0 : -1);
    this.view.last.textContent = `Undone: ${this.view.words(said)}`;
    this.queue.putFirst(pair);
    this.render();
    this.courier.go();
  }

  note() {
    if (!this.current) return;
    this.view.note.hidden = false;
    this.view.note.focus();
  }

  promote() {
    this.view.promote.ariaPressed = `${this.view.promote.ariaPressed !== "true"}`;
  }

  guidelines() {
    this.panels.guidelines();
  }

  history() {
    const find = async (search, offset) => {
      // What was answered a moment ago belongs in it.
      while (this.outbox.waiting.length && !this.courier.trouble)
        await new Promise((done) => setTimeout(done, 50));
      return (await this.courier.ask("history", { search, offset })).pairs;
    };
    this.panels.history(find, (pair) => {
      this.leaveAsIs();
      this.feedback = null;
      this.queue.putFirst(pair);
      this.render();
    });
  }

  leaveAsIs() {
    if (!this.current?.said) return;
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

  answer(said) {
    const pair = this.queue.current;
    const draft = this.view.note.value;
    this.send(
      pair,
      { note: draft, ...said, spent_ms: this.stopwatch.read() },
      pair.said || said.kind === "skip" ? 0 : 1,
    );
    this.trail.push({ pair: { ...pair, draft }, said });
    this.view.last.textContent = `Last: ${this.view.words(said)}`;
    this.queue.drop(pair.key);
    this.render();
    this.courier.go();
  }

  render() {
    const pair = this.current;
    if (this.feedback) this.view.showFeedback(this.feedback.pair, this.feedback.given);
    else if (this.paused)
      this.view.showIdle("Paused, so that others can take your pairs. Press any key or tap to go on.");
    else if (!pair) this.view.showIdle(this.idle ?? "Fetching pairs…");
    else if (pair !== this.shown) {
      this.view.showPair(pair);
      this.stopwatch.restart();
    }
    this.shown = pair;
    this.renderStatus();
  }
}

export default function ({ data, parentElement }) {
  const desks = (window.annotationDesks ??= {});
  const setup = JSON.parse(data.setup);
  const desk = (desks[`${setup.uid}/${data.mode}`] ??= new Desk({ ...data, setup }));
  // Streamlit keeps its stylesheet in the same parent, so the desk gets a place of its own there.
  desk.mount(
    parentElement.querySelector(".desk-place") ??
      parentElement.appendChild(element("div", { className: "desk-place" })),
  );
  return () => setTimeout(() => desk.onScreen || desk.courier.go());
}

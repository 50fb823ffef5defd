const STATES = {
  saved: "✓ Saved",
  saving: "Saving…",
  offline: "Offline",
  "signed-out": "Signed out",
  failed: "Not saved",
};

/** A new element. Strings among the children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  if (node.dir === "auto" && children.length) node.dir = mainDirection(node.textContent);
  return node;
}

const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
/** It never cuts an emoji in half. */
const shortened = (text, length) => (text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text);

function fill(node, ...children) {
  node.replaceChildren(...children);
  node.hidden = children.every((child) => child === "");
}

/** Leaves the node alone if it says that already, since a screen reader reads out each change. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
  return node;
}

/** For work that the key's own frame need not wait for. */
function afterFrame(work) {
  requestAnimationFrame(() => setTimeout(work));
}

/** Renders the desk. It decides nothing. */
class View {
  constructor(html, mode) {
    this.root = element("div", { className: `desk desk-${mode}`, tabIndex: -1, innerHTML: html });
    for (const node of this.root.querySelectorAll("[data-part]")) this[node.dataset.part] = node;
    this.mode = mode;
    this.card = new Card(this.scroller);
    this.card.passage.dataset.part = "passage";
    this.passageView = this.card.passageView;
    this.promote.hidden = mode !== "review";
    this.toggleList.hidden = mode === "review";
    if (mode === "review") this.cannot.lastChild.textContent = " Leave out";
    this.resizes = new ResizeObserver(() => this.fitWindow());
    this.resizes.observe(this.root);
    for (const type of ["scroll", "toggle"]) this.queryCard.addEventListener(type, () => this.markQueryEnd(), true);
  }

  markQueryEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.queryCard;
    this.queryCard.toggleAttribute("data-goes-on", scrollHeight - scrollTop - clientHeight > 12);
  }

  /** Streamlit folds its sidebar away on a narrow screen, but not on a phone that lies on its side. */
  foldSidebar() {
    if (!matchMedia("(max-height: 30rem)").matches) return;
    document.querySelector("[data-testid=stSidebarCollapseButton] [aria-expanded=true]")?.click();
  }

  /** The desk is as tall as the query's longest pair so far, so the grades are near the text and seldom move. */
  fitWindow() {
    requestAnimationFrame(() => {
      const page = this.root.closest("[data-testid=stMainBlockContainer]");
      if (!page) return;
      const { top, height } = this.root.getBoundingClientRect();
      this.root.style.setProperty("--above", `${Math.round(top - page.getBoundingClientRect().top)}px`);
      this.root.style.minHeight = `min(var(--room), ${Math.floor(height)}px)`;
      this.markQueryEnd();
    });
  }

  /** For a new query, or a new layout. Observing anew has it measured after the key's own frame. */
  fitAfresh() {
    this.root.style.minHeight = "";
    this.resizes.unobserve(this.root);
    this.resizes.observe(this.root);
  }

  configure(setup) {
    this.setup = setup;
    this.patternOf = null;
    const who = element("span", {}, " · ", element("bdi", {}, setup.name));
    this.heading.replaceChildren(element("b", {}, this.mode === "review" ? "Review" : "Judge"), who);
    this.grades.replaceChildren(
      ...setup.grades.map(({ name, description }, grade) => {
        const key = element("kbd", { className: this.colourOf(grade) }, `${grade}`);
        const title = element("b", {}, key, " ", element("bdi", {}, name));
        const button = element("button", { ariaKeyShortcuts: `${grade}` }, title);
        if (description) button.append(element("small", { dir: "auto" }, description));
        Object.assign(button.dataset, { do: "grade", grade });
        return button;
      }),
    );
  }

  /** A judgment in words: "2 · Answers in part". */
  words({ kind, label, grade_name = this.setup.grades[label]?.name ?? "", mode = this.mode }) {
    if (label !== null && label !== undefined) return `${label} · ${grade_name}${kind === "gold" ? " (gold)" : ""}`;
    if (kind === "cannot" && mode === "review") return "Left out";
    return { skip: "Skipped", undo: "Undone" }[kind] ?? "Can't judge";
  }

  /** The classes that colour a grade in pages.css, by the rule of `markup.grade`. */
  colourOf(label) {
    const { grades, relevant_from } = this.setup;
    if (label >= relevant_from) return label === grades.length - 1 ? "grade top" : "grade relevant";
    return label ? "grade near" : "grade lowest";
  }

  /** A judgment in words, on its grade's colour. */
  chip(judgment) {
    return element("b", { className: judgment.label === null ? "" : this.colourOf(judgment.label) }, this.words(judgment));
  }

  /** A query's pattern takes milliseconds to compile, so the next one is made while the judge reads. */
  prepareNextQuery(pairs) {
    const pair = pairs.find(({ query }) => query !== this.patternOf);
    if (!pair || !this.setup.highlight || pair.query === this.nextPattern?.query) return;
    this.nextPattern = { query: pair.query, pattern: queryPattern(pair.query) };
    // The browser compiles a pattern when it is first used, and again, to machine code, the second time.
    for (const text of [pair.query, pair.passage]) queryStretches(text, this.nextPattern.pattern);
  }

  /** Returns whether it is another query than the last. */
  showQuery(pair) {
    const newQuery = pair.query_id !== this.lastQuery;
    this.lastQuery = pair.query_id;
    if (this.patternOf !== pair.query) {
      this.patternOf = pair.query;
      const prepared = this.nextPattern?.query === pair.query && this.nextPattern.pattern;
      this.pattern = this.setup.highlight ? prepared || queryPattern(pair.query) : null;
    }
    Object.assign(this.pair.dataset, { testid: "pair", queryId: pair.query_id });
    this.queryCard.classList.toggle("desk-new", newQuery);
    this.kicker.textContent = newQuery ? "New query" : "Same query";
    writeDirected(this.query, pair.query);
    writeDirected(this.description, pair.description ?? "");
    drawQueryContext(this.context, pair);
    return newQuery;
  }

  /** Returns whether it is of another query than the last. */
  showPair(pair, draft) {
    const newQuery = this.showQuery(pair);
    this.card.show(pair, this.pattern);
    this.legend.hidden = !this.passageView.read.length;
    fill(this.judgments, ...(pair.answers ?? []).map((judgment) => this.judgmentRow(judgment)));
    fill(this.hint, this.hintFor(pair));
    this.showParts("pair", "scroller", "grades", "marking");
    this.showPicked(pair, draft, newQuery, this.passageView.visible);
    return newQuery;
  }

  /** Scrolling makes the browser lay out the page, so this comes after all else is drawn. */
  scrollToStart(newQuery) {
    this.scroller.scrollTop = this.judgments.scrollTop = 0;
    if (newQuery) this.queryCard.scrollTop = 0;
  }

  /** What goes with the pair that a key would grade, alone or in a list. A list may have none. */
  showPicked(pair, draft, newQuery, text = pair?.passage) {
    if (pair) this.pair.dataset.docId = pair.doc_id;
    else delete this.pair.dataset.docId;
    this.note.value = draft ?? (pair?.judgment?.kind === "cannot" ? "" : pair?.judgment?.note) ?? pair?.note ?? "";
    this.note.hidden = !this.note.value;
    this.showGrade(pair?.judgment?.label);
    const heard = [newQuery && `New query: ${this.query.textContent}.`, pair?.title, text && shortened(text, 2000)];
    this.spoken.textContent = heard.filter(Boolean).join(" ");
    if (newQuery) this.fitAfresh();
  }

  showGrade(label) {
    for (const button of this.grades.children) button.ariaCurrent = `${+button.dataset.grade === label}`;
  }

  /** Whether the judge has chosen lists, and whether one is on screen. */
  showListChoice(isChosen, isShown) {
    this.toggleList.ariaPressed = `${isChosen}`;
    if (isShown === this.root.classList.contains("desk-listing")) return;
    this.root.classList.toggle("desk-listing", isShown);
    this.legend.hidden = this.hint.hidden = true;
    this.fitAfresh();
  }

  showLast(sentence) {
    this.last.textContent = sentence;
  }

  /** In review: whether the decision that P acts on is gold, and whether it is that of the pair on screen. */
  showGold(isGold, isOnScreen) {
    this.promote.ariaPressed = `${isGold}`;
    this.promote.lastChild.textContent = isOnScreen ? " Make gold" : " Make last gold";
  }

  showMarking(marker) {
    const { pair, picking, pending, stretches } = marker;
    setText(this.markingStatus, this.markingSentence(marker));
    this.marking.classList.toggle("desk-asking", pending !== null);
    this.mark.ariaPressed = `${picking}`;
    this.whole.hidden = !picking;
    this.unmark.hidden = !stretches.length;
    this.showGrade(pending ?? pair.judgment?.label);
  }

  markingSentence({ picking, pending, stretches, problem, isSaved }) {
    if (problem) return problem;
    if (pending !== null && !stretches.length)
      return "Which words answer the query? Tap a sentence, or press its letter.";
    if (picking && pending === null) return "Tap a sentence, or press its letter. Hold Shift to mark several.";
    const toSave = pending === null ? "Choose a grade" : `Mark more, or press ${pending} again`;
    const state = isSaved ? "saved." : `marked. ${toSave} to save.`;
    if (stretches.length) return `${plural(stretches.length, "quote")} ${state}`;
    if (this.passageView.theirs.length) return "The dashed line shows the judges' evidence. You can mark your own.";
    return this.setup.ask_evidence
      ? "For a relevant grade, tap or select the words that answer the query."
      : "You can tap or select the words that answer the query.";
  }

  showIdle(sentence) {
    for (const name of ["testid", "queryId", "docId"]) delete this.pair.dataset[name];
    setText(this.idle, sentence);
    Object.assign(this.note, { hidden: true, value: "" });
    this.showParts("idle");
  }

  /** In the practice round: whether `given` was right, and why. */
  showFeedback(pair, given) {
    const right = this.words({ label: pair.answer });
    const verdict =
      given === pair.answer
        ? `✓ Correct: ${right}`
        : `✕ The answer is ${right}. You chose ${this.words({ label: given })}.`;
    const onward = element("button", {}, element("kbd", {}, "Enter"), " Next");
    onward.dataset.do = "onward";
    this.feedback.replaceChildren(
      element("b", {}, verdict),
      element("p", { dir: "auto" }, pair.explanation ?? ""),
      onward,
    );
    this.note.hidden = true;
    this.showParts("pair", "scroller", "feedback");
  }

  showParts(...shown) {
    for (const name of ["idle", "pair", "scroller", "items", "listBar", "grades", "marking", "feedback"])
      this[name].hidden = !shown.includes(name);
  }

  showProgress({ done, left }) {
    Object.assign(this.bar, { max: Math.max(1, done + left), value: done });
    const verb = this.mode === "review" ? "decided" : "judged";
    this.count.textContent = `${done.toLocaleString("en")} ${verb} · ${left.toLocaleString("en")} left`;
  }

  showStatus(trouble, waiting, refused, durable, canGoOn) {
    const state = trouble?.kind ?? (waiting ? "saving" : refused ? "refused" : "saved");
    const word = STATES[state] ?? `${refused} not saved`;
    this.status.dataset.state = state;
    this.status.textContent = trouble || waiting > 1 ? `${word} · ${waiting} waiting` : word;
    const kept = durable ? "Your answers are kept in this browser." : "Keep this tab open: your answers are kept only here.";
    const sent = `${kept} They will be sent when`;
    const sentence = {
      offline: `No connection. ${canGoOn ? "You can continue. " : ""}${sent} the connection is back.`,
      "signed-out": `${trouble?.detail} ${sent} ${this.setup.name} signs in here with a new link.`,
      failed: `The server cannot save: ${trouble?.detail} ${sent} the server can save again.`,
    }[state];
    const text = sentence ? `${trouble.project ? `In ${trouble.project}: ` : ""}${sentence}` : "";
    if (this.trouble.textContent !== text) fill(this.trouble, text);
  }

  showRefused(judgments) {
    const ids = judgments.map(({ id, refused }) => id + refused).join();
    if (ids === this.refusedIds) return;
    this.refusedIds = ids;
    const rows = judgments.map((judgment) => {
      const choices = judgment.unseen
        ? { discard: "Keep that answer", retry: judgment.kind === "undo" ? "Undo it" : "Replace it" }
        : { retry: "Try again", discard: "Discard" };
      const buttons = Object.entries(choices).map(([method, text]) => {
        const button = element("button", {}, text);
        Object.assign(button.dataset, { do: method, id: judgment.id });
        return button;
      });
      const note = judgment.note ? ` with the note “${judgment.note}”` : "";
      const where = judgment.project ? ` in ${judgment.project}` : "";
      const [query, passage] = judgment.excerpts ?? [judgment.query_id, judgment.doc_id];
      const pair = `the query “${query}” and the passage “${passage}”${where}`;
      const what = `Not saved: “${this.words(judgment)}”${note} for ${pair}.`;
      return element("p", {}, `${what} ${judgment.refused} `, ...buttons);
    });
    fill(this.refused, ...rows);
  }

  hintFor(pair) {
    if (pair.judgment)
      return `You answered “${this.words(pair.judgment)}”. Choose a grade to change your answer, or press Esc to keep it.`;
    if (pair.answer !== null) return "Practice: your grade does not count, and you will see the correct answer.";
    return pair.skipped ? "You skipped this pair earlier. If you cannot judge it, press X." : "";
  }

  judgmentRow({ judge, label, note, evidence }) {
    const said = element("span", {}, element("bdi", {}, judge), ": ", this.chip({ label }));
    return element("li", {}, said, element("span", { dir: "auto" }, note ?? ""), this.quotesLine(evidence));
  }

  /** The start of each quote, and more of them on hover. */
  quotesLine(evidence) {
    const cutTo = (length) => evidence.map(([, words]) => `“${shortened(words, length)}”`).join(" ");
    const line = cutTo(Math.max(20, 80 / evidence.length));
    return element("small", { className: "desk-quotes", dir: "auto", title: cutTo(500) }, line);
  }
}

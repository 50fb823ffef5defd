/** The letters that pick a sentence. None answers or undoes at other times, so a slip does no harm. */
const LETTERS = [..."abcdfijklmoqrtvy"];

/** The words that the person has marked in the pair on screen, and the picking of sentences by key. */
class Marker {
  constructor(view, drafts) {
    Object.assign(this, { view, drafts, passage: view.passageView, stretches: [] });
    this.reset();
  }

  reset() {
    /** Whether the sentences show their letters. */
    this.picking = false;
    /** The grade that was chosen and waits for its evidence, or null. */
    this.pending = null;
    /** The numbers of the first sentence that has a letter, and of the one that the arrow keys are on. */
    [this.first, this.cursor] = [0, null];
    this.problem = "";
  }

  open(pair) {
    this.reset();
    Object.assign(this, { pair, text: pair.passage, knownSentences: null });
    this.stretches = fromQuotes(this.text, this.keptFor(pair));
    this.render();
  }

  /** The quotes that any pair has so far, saved or not. */
  keptFor(pair) {
    return JSON.parse(this.drafts.get(pair.key) || "null") ?? pair.judgment?.evidence ?? pair.evidence ?? [];
  }

  get quotes() {
    return asQuotes(this.text, this.stretches);
  }

  get isSaved() {
    return JSON.stringify(this.quotes) === JSON.stringify(this.pair.judgment?.evidence);
  }

  /** Found only when they are needed, so that a judge who marks nothing never waits for them. */
  get sentences() {
    return (this.knownSentences ??= sentencesOf(this.passage.visible));
  }

  /** Whether the project wants evidence before it takes this grade. In review, the judges' will do. */
  lacksEvidenceFor(label, pair, marked = this.keptFor(pair)) {
    const { ask_evidence, relevant_from } = this.view.setup;
    const given = pair.answers?.some((each) => each.label >= relevant_from && each.evidence.length);
    return ask_evidence && label >= relevant_from && !marked.length && !given && !!pair.passage.trim();
  }

  /** Returns false, and says why, if that is more than a label may have. */
  set(stretches) {
    const wanted = joined(this.text, trimmed(this.passage.visible, stretches));
    const { quotes, characters } = this.view.setup.evidence_limits;
    const size = wanted.reduce((sum, stretch) => sum + [...this.text.slice(...stretch)].length, 0);
    const fits = wanted.length <= quotes && size <= characters;
    this.problem = fits ? "" : `You can mark up to ${plural(quotes, "quote")} and ${plural(characters, "character")}.`;
    if (fits) {
      this.stretches = wanted;
      this.drafts.set(this.pair.key, JSON.stringify(this.quotes));
    }
    this.render();
    return fits;
  }

  add(stretch) {
    this.set([...this.stretches, outToWords(this.passage.visible, stretch)]);
  }

  toggle(sentence) {
    const isMarked = this.stretches.some((stretch) => touches(stretch, sentence));
    return this.set(isMarked ? without(this.stretches, sentence) : [...this.stretches, sentence]);
  }

  startPicking(pending = null) {
    Object.assign(this, { picking: true, pending, first: this.firstToLetter() });
    this.render();
  }

  stopPicking() {
    this.reset();
    this.render();
  }

  /** In a long passage, the letters go to the sentences that are in view. */
  followScrolling() {
    if (!this.picking || this.cursor !== null || this.first === this.firstToLetter()) return;
    this.first = this.firstToLetter();
    this.render();
  }

  firstToLetter() {
    const last = this.sentences.length - LETTERS.length;
    return last > 0 ? Math.min(last, this.passage.firstInView(this.sentences)) : 0;
  }

  sentenceWith(letter) {
    return this.sentences[this.first + LETTERS.indexOf(letter)];
  }

  moveCursor(step) {
    const wanted = this.cursor === null ? this.passage.firstInView(this.sentences) : this.cursor + step;
    if (!this.sentences[wanted]) return;
    this.cursor = wanted;
    this.first = Math.max(Math.min(this.first, wanted), wanted - LETTERS.length + 1);
    this.render();
    this.passage.node.querySelector(".desk-cursor")?.scrollIntoView({ block: "nearest" });
    this.view.spoken.textContent = this.passage.visible.slice(...this.sentences[wanted]);
  }

  render() {
    const lettered = this.picking ? this.sentences.slice(this.first, this.first + LETTERS.length) : [];
    const letters = new Map(lettered.map(([start], place) => [start, LETTERS[place]]));
    this.passage.paint(this.stretches, letters, this.cursor === null ? null : this.sentences[this.cursor]);
    this.view.showMarking(this);
  }
}

/** The desk in Review, where a grade is a lead's decision. */
class ReviewDesk extends Desk {
  /** What P makes gold: the decision on screen, as after History, or else the one that "Last" names. */
  get decided() {
    if (this.current?.judgment) return this.current;
    return this.undoStack.includes(this.lastAnswer) ? this.lastAnswer.answered : undefined;
  }

  kindOfLabel(pair) {
    return pair.judgment?.kind === "gold" ? "gold" : "review";
  }

  /** Makes the decision gold, or plain again. */
  promote() {
    const pair = this.decided;
    if (!pair || pair.judgment.kind === "cannot")
      return this.view.showLast("Choose a grade first. Then press P to make that decision gold.");
    const { label, note, evidence } = pair.judgment;
    const kind = pair.judgment.kind === "gold" ? "review" : "gold";
    if (pair === this.current) return this.record(pair, { kind, label });
    this.answer(pair, { kind, label, note, evidence }, note);
    this.afterAnswering();
  }

  /** Puts the pair off. Nothing is recorded. */
  putOff(pair) {
    this.queue.passed.add(pair.key);
    this.queue.pairs.push(this.queue.pairs.shift());
    this.render();
  }

  render() {
    super.render();
    this.view.showGold(this.decided?.judgment.kind === "gold", !!this.current?.judgment);
  }
}

const DRAG_PIXELS = 5;
/** A tap this soon after a scroll only stops it, and a click this soon after the window's focus only gave it that. */
const SETTLE_MS = 200;

/** Marks evidence with the mouse or a finger, and tells that from scrolling, copying and stray taps. */
class Pointer {
  constructor(desk) {
    Object.assign(this, { desk, marker: desk.marker, passage: desk.view.passageView });
    this.scrolledAt = this.focusedAt = -Infinity;
    const { root, scroller } = desk.view;
    root.addEventListener("pointerdown", (event) => this.onPress(event));
    addEventListener("pointerup", (event) => this.onRelease(event));
    scroller.addEventListener("click", (event) => this.onClick(event));
    scroller.addEventListener("scroll", ({ timeStamp }) => {
      this.scrolledAt = timeStamp;
      if (desk.current) this.marker.followScrolling();
    });
    addEventListener("focus", ({ timeStamp }) => (this.focusedAt = timeStamp));
    addEventListener("copy", () => this.isDragged(this.passage.selected()) && setTimeout(() => this.takeBack()));
  }

  onPress({ target, button, pointerType, clientX, clientY, timeStamp }) {
    const selected = this.passage.selected();
    const busyAt = pointerType === "mouse" ? this.focusedAt : this.scrolledAt;
    this.press = {
      pair: this.desk.current,
      x: clientX,
      y: clientY,
      selected,
      canDrag: pointerType === "mouse" && !button && this.passage.scroller.contains(target),
      isStray: timeStamp - busyAt < SETTLE_MS || (selected && !this.isDragged(selected)),
    };
  }

  get isOnSamePair() {
    return !!this.press?.pair && this.press.pair === this.desk.current;
  }

  /** What was selected when a button was pressed, which may have ended the selection. */
  get selectedAtPress() {
    return this.isOnSamePair ? this.press.selected : null;
  }

  onRelease({ clientX, clientY }) {
    const { press } = this;
    if (!this.isOnSamePair || !press.canDrag) return;
    press.canDrag = false;
    if (Math.hypot(clientX - press.x, clientY - press.y) < DRAG_PIXELS) return;
    const selected = this.passage.selected();
    press.isDrag = true;
    if (selected && `${selected}` !== `${press.selected}`) this.change(() => this.marker.add(selected), selected);
  }

  onClick({ target, detail, clientX, clientY }) {
    if (!this.isOnSamePair || this.press.isDrag) return;
    // A double click selects a word, so its first half was not meant to mark.
    if (detail > 1) return this.takeBack();
    this.last = null;
    if (this.press.isStray) return;
    const { marker } = this;
    const { letter } = target.dataset;
    const sentence = letter ? marker.sentenceWith(letter.toLowerCase()) : this.passage.at(marker.sentences, clientX, clientY);
    if (!sentence) return;
    getSelection().removeAllRanges();
    this.change(() => marker.toggle(sentence));
  }

  change(act, dragged = null) {
    const before = this.marker.stretches;
    act();
    this.last = { before, after: this.marker.stretches, dragged };
  }

  /** Whether this selection is the one that the last drag marked. */
  isDragged(selected) {
    return !!selected && `${selected}` === `${this.last?.dragged}`;
  }

  /** Undoes the last drag or click, unless the marks or the pair have changed since. */
  takeBack() {
    if (this.desk.current && this.last?.after === this.marker.stretches) this.marker.set(this.last.before);
    this.last = null;
  }
}

/** How far from a line of text, in pixels, a tap still counts as on it. */
const TAP_SLACK = 6;

/** The passage on screen: its text under layers of marks, and the way between places in it and the page. */
class PassageView {
  constructor(node, scroller) {
    Object.assign(this, { node, scroller });
  }

  show(pair, pattern) {
    const text = (this.text = pair.passage);
    this.queryWords = queryStretches(text, pattern);
    const read = (pair.read ?? []).map((stretch) => stretch.map((number) => placeOfCodePoint(text, number)));
    // An answer may begin in what was read and end in what is new, so a sentence is dimmed whole or not at all.
    this.read = joined(text, read.map((stretch) => inToSentences(text, stretch)));
    this.theirs = joined(text, (pair.answers ?? []).flatMap(({ evidence }) => fromQuotes(text, evidence)));
    this.node.replaceChildren();
  }

  /** `letters` maps a place to the letter shown there. The text stays as it is, and so does a selection in it. */
  paint(evidence, letters, cursor) {
    const selected = this.selected();
    const layers = {
      "desk-read": this.read,
      "desk-theirs": this.theirs,
      "desk-evidence": evidence,
      "desk-cursor": cursor ? [cursor] : [],
    };
    const edges = [[0, this.text.length], this.queryWords, Object.values(layers), [...letters.keys()]].flat(3);
    const cuts = [...new Set(edges)].sort((a, b) => a - b);
    const pieces = cuts.slice(1).flatMap((end, place) => {
      const start = cuts[place];
      const lies = (stretches) => stretches[firstWhere(stretches, (stretch) => stretch[1] > start)]?.[0] <= start;
      const className = Object.keys(layers).filter((name) => lies(layers[name])).join(" ");
      let piece = this.text.slice(start, end);
      if (lies(this.queryWords)) piece = element("mark", {}, piece);
      if (className) piece = element("span", { className }, piece);
      if (!letters.has(start)) return [piece];
      const key = element("kbd");
      key.dataset.letter = letters.get(start).toUpperCase();
      return [key, piece];
    });
    fill(this.node, ...pieces);
    if (selected) {
      const { startContainer, startOffset, endContainer, endOffset } = this.rangeOf(selected);
      getSelection().setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    }
  }

  /** The stretch of the passage that is selected, or null. */
  selected() {
    const selection = getSelection();
    if (!this.node.firstChild || selection.isCollapsed) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    const stretch = [this.placeOf(startContainer, startOffset), this.placeOf(endContainer, endOffset)];
    return stretch[0] < stretch[1] ? stretch : null;
  }

  /** A point of the page before or after the passage gives its start or its end. */
  placeOf(container, offset) {
    const range = new Range();
    range.selectNodeContents(this.node);
    const side = range.comparePoint(container, offset);
    if (side) return side < 0 ? 0 : this.text.length;
    range.setEnd(container, offset);
    return range.toString().length;
  }

  rangeOf([start, end]) {
    const range = new Range();
    const walker = document.createTreeWalker(this.node, NodeFilter.SHOW_TEXT);
    for (let before = 0, node; before < end && (node = walker.nextNode()); before += node.length) {
      if (before <= start) range.setStart(node, Math.min(start - before, node.length));
      range.setEnd(node, Math.min(end - before, node.length));
    }
    return range;
  }

  /** The number of the first of these stretches that reaches below this height in the window. */
  firstBelow(stretches, height) {
    return firstWhere(stretches, (stretch) => this.rangeOf(stretch).getBoundingClientRect().bottom > height);
  }

  firstInView(stretches) {
    return this.firstBelow(stretches, this.scroller.getBoundingClientRect().top + TAP_SLACK);
  }

  /** The one of these stretches whose words are at this point of the window. Blank space has none. */
  at(stretches, x, y) {
    const isUnder = ({ left, right, top, bottom }) =>
      left <= x && x <= right && top - TAP_SLACK <= y && y <= bottom + TAP_SLACK;
    for (const stretch of stretches.slice(this.firstBelow(stretches, y - TAP_SLACK))) {
      const boxes = [...this.rangeOf(stretch).getClientRects()];
      if (boxes.some(isUnder)) return stretch;
      if (boxes[0]?.top > y) break;
    }
    return null;
  }
}

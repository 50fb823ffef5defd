/** How far from a line of text, in pixels, a tap still counts as on it. */
const TAP_SLACK = 6;

/** The passage on screen: its text under layers of marks, and the way between places in it and the page. */
class PassageView {
  constructor(node, scroller) {
    Object.assign(this, { node, scroller, leaves: [] });
  }

  show(pair, pattern) {
    const text = (this.text = pair.passage);
    this.isMarkdown = !!pair.markdown;
    this.node.classList.toggle("desk-markdown", this.isMarkdown);
    this.node.hidden = !text;
    this.leaves = this.isMarkdown ? layOutMarkdown(this.node, text, pair.markdown) : layOutAsTyped(this.node, text);
    /** As long as the text, but without Markdown's signs and addresses. Words and sentences are found in this. */
    const visible = (this.visible = visibleText(text, this.leaves));
    this.node.dir = mainDirection(visible);
    this.queryWords = queryStretches(visible, pattern);
    const read = (pair.read ?? []).map((stretch) => stretch.map((number) => placeOfCodePoint(text, number)));
    // An answer may begin in what was read and end in what is new, so a sentence is dimmed whole or not at all.
    this.read = joined(visible, read.map((stretch) => inToSentences(visible, stretch)));
    this.theirs = joined(text, (pair.answers ?? []).flatMap(({ evidence }) => fromQuotes(text, evidence)));
  }

  /** `letters` maps a place to the letter shown there. The text stays as it is, and so does a selection in it. */
  paint(evidence = [], letters = new Map(), cursor = null) {
    const selected = this.selected();
    const layers = {
      "desk-read": this.read,
      "desk-theirs": this.theirs,
      "desk-evidence": evidence,
      "desk-cursor": cursor ? [cursor] : [],
    };
    const edges = [this.queryWords, Object.values(layers), [...letters.keys()]].flat(3);
    const cuts = [...new Set(edges)].sort((a, b) => a - b);
    const inUse = Object.keys(layers).filter((name) => layers[name].length);
    const draw = (start, piece) => {
      const lies = (stretches) => stretches[firstWhere(stretches, (stretch) => stretch[1] > start)]?.[0] <= start;
      const className = inUse.filter((name) => lies(layers[name])).join(" ");
      if (lies(this.queryWords)) piece = element("mark", {}, piece);
      if (className) piece = element("span", { className }, piece);
      if (!letters.has(start)) return [piece];
      const key = element("kbd");
      key.dataset.letter = letters.get(start).toUpperCase();
      return [key, piece];
    };
    for (const { start, end, shown, node } of this.leaves) {
      const inside = cuts.slice(firstWhere(cuts, (cut) => cut > start), firstWhere(cuts, (cut) => cut >= end));
      const starts = shown ? [start] : [start, ...inside];
      const pieces = starts.flatMap((from, place) => draw(from, shown ?? this.text.slice(from, starts[place + 1] ?? end)));
      node.replaceChildren(...pieces);
    }
    if (selected) {
      const { startContainer, startOffset, endContainer, endOffset } = this.rangeOf(selected);
      getSelection().setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
    }
  }

  /** The stretch of the passage that is selected, or null. */
  selected() {
    const selection = getSelection();
    if (!this.leaves[0]?.node.firstChild || !this.node.isConnected || selection.isCollapsed) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    const stretch = [this.placeOf(startContainer, startOffset), this.placeOf(endContainer, endOffset)];
    return trimmed(this.visible, [stretch])[0] ?? null;
  }

  /** A point of the page that is in no leaf gives the start of the next one, or else the end of the passage. */
  placeOf(container, offset) {
    const range = new Range();
    const sideOf = ({ node }) => (range.selectNodeContents(node), range.comparePoint(container, offset));
    const leaf = this.leaves[firstWhere(this.leaves, (each) => sideOf(each) <= 0)];
    if (!leaf) return this.text.length;
    if (sideOf(leaf) < 0) return leaf.start;
    range.setEnd(container, offset);
    const { length } = range.toString();
    return leaf.shown && length ? leaf.end : leaf.start + length;
  }

  rangeOf([start, end]) {
    const range = new Range();
    range.setStart(...this.pointAt(start + 1, 1));
    range.setEnd(...this.pointAt(end, 0));
    return range;
  }

  /** The node and the offset of the character that ends at this place, less `back`. */
  pointAt(place, back) {
    const leaf = this.leaves[firstWhere(this.leaves, ({ end }) => end >= place)] ?? this.leaves.at(-1);
    const walker = document.createTreeWalker(leaf.node, NodeFilter.SHOW_TEXT);
    for (let left = place - leaf.start, node; (node = walker.nextNode()); left -= node.length)
      if (left <= node.length) return [node, Math.max(0, left - back)];
    return [leaf.node, leaf.node.childNodes.length];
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
    const boxesOf = (stretch) => [...this.rangeOf(stretch).getClientRects()];
    // In a table, a later sentence may stand higher than an earlier one.
    if (this.isMarkdown) return stretches.find((stretch) => boxesOf(stretch).some(isUnder)) ?? null;
    for (const stretch of stretches.slice(this.firstBelow(stretches, y - TAP_SLACK))) {
      const boxes = boxesOf(stretch);
      if (boxes.some(isUnder)) return stretch;
      if (boxes[0]?.top > y) break;
    }
    return null;
  }
}

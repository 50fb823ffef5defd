/** More than fill a screen. The rest of a long list is drawn in the frames that follow. */
const ITEMS_A_FRAME = 20;
/** In characters: a passage, and all of its fields. */
const LONGEST_IN_A_GRID = { passage: 250, fields: 600 };
/** How many pixels of an item must show for a key to grade it. */
const ENOUGH_IN_VIEW = 48;

/** Renders one `QueryList`, as a grid if its texts are short. It decides nothing. */
class ListView {
  /** `redraw` is called when more has been seen, or is still to be drawn. */
  constructor(view, list, redraw) {
    Object.assign(this, { view, list, redraw, node: view.items });
    this.items = new Map();
    this.headings = new Map();
    this.sightings = new Sightings(redraw);
    this.wasChecking = false;
    this.scale = JSON.stringify(view.setup.grades);
    this.node.replaceChildren();
  }

  close() {
    this.sightings.stop();
    this.node.replaceChildren();
  }

  /** `rest` is how many open pairs have been on screen, and `asking` whether they wait for their grade. */
  show(rest, asking) {
    const { view, list } = this;
    const startsAtTop = !this.items.size || list.checking !== this.wasChecking;
    this.wasChecking = list.checking;
    if (!this.items.size) {
      const isShort = ({ passage, fields }) =>
        passage.length <= LONGEST_IN_A_GRID.passage && Object.values(fields).join("").length <= LONGEST_IN_A_GRID.fields;
      this.node.classList.toggle("desk-grid", [...list.pairs.values()].every(isShort));
    }
    view.showParts("pair", "items", "listBar", "grades");
    this.arrange();
    for (const [key, item] of this.items) {
      if (item.pair !== list.pairs.get(key)) this.showCard(key, item);
      this.showState(key, item);
    }
    this.showBar(rest, asking);
    if (startsAtTop) this.node.scrollTop = 0;
    if (this.toReveal) this.reveal(this.toReveal);
  }

  /** Puts the items in order, and touches only those that are out of place. */
  arrange() {
    const wanted = [];
    let room = ITEMS_A_FRAME;
    for (const [grade, keys] of this.list.groups) {
      if (grade !== undefined) wanted.push(this.heading(grade, keys.length));
      for (const key of keys) {
        const item = this.items.get(key) ?? (room-- > 0 && this.newItem(key, grade));
        if (!item) continue;
        // Taking out one that changes its group spares the others a move. At the first grouping, most can stay.
        if (item.group !== grade && item.group !== undefined) item.root.remove();
        item.group = grade;
        wanted.push(item.root);
      }
    }
    const kept = new Set(wanted);
    for (const child of [...this.node.children]) if (!kept.has(child)) child.remove();
    wanted.forEach((child, place) => {
      if (this.node.children[place] !== child) this.node.insertBefore(child, this.node.children[place] ?? null);
    });
    if (room < 0 && !this.isNextPartDue) {
      this.isNextPartDue = true;
      afterFrame(() => this.drawNextPart());
    }
  }

  drawNextPart() {
    this.isNextPartDue = false;
    this.redraw();
  }

  heading(grade, count) {
    if (!this.headings.has(grade)) this.headings.set(grade, element("h3", { className: "desk-group" }));
    const name = grade === null ? "No grade" : this.view.words({ label: grade });
    return setText(this.headings.get(grade), `${name} (${count})`);
  }

  newItem(key, group) {
    const pair = this.list.pair(key);
    const [card, state] = [element("div", { className: "desk-item-card" }), element("small")];
    // The digits reach every button, so Tab need not stop at each.
    const buttons = this.view.setup.grades.map((_, grade) => {
      const name = this.view.words({ label: grade });
      const button = element("button", { tabIndex: -1, title: name, ariaLabel: name }, `${grade}`);
      Object.assign(button.dataset, { do: "gradeItem", key, grade });
      return button;
    });
    const root = element("div", { className: "desk-item" }, card, element("footer", {}, ...buttons, state));
    Object.assign(root.dataset, { testid: "item", docId: pair.doc_id, do: "pickItem", key });
    const item = { root, card, buttons, state, group };
    this.items.set(key, item);
    return item;
  }

  /** The item must be on the page by now, so that two products with one image do not share its element. */
  showCard(key, item) {
    item.pair = this.list.pairs.get(key);
    drawCard(item.card, this.list.pair(key), this.view.pattern);
    this.sightings.watch(key, item.card);
  }

  showState(key, item) {
    const { list } = this;
    const { judgment } = list.pair(key);
    const state = judgment ? "answered" : list.open.has(key) ? "open" : list.skipped.has(key) ? "skipped" : "gone";
    const answer = this.view.setup.grades[judgment?.label]?.name ?? "Can't judge";
    const words = { answered: answer, open: "", skipped: "Skipped", gone: "No longer needed" }[state];
    const drawn = `${key === list.cursor} ${judgment?.label} ${words}`;
    if (item.drawn === drawn) return;
    item.drawn = drawn;
    item.root.dataset.state = state;
    item.root.ariaCurrent = `${key === list.cursor}`;
    item.state.textContent = words;
    item.buttons.forEach((button, grade) => {
      button.ariaPressed = `${grade === judgment?.label}`;
      button.className = grade === judgment?.label ? this.view.colourOf(grade) : "";
    });
  }

  showBar(rest, asking) {
    const { view, list } = this;
    setText(view.listStatus, this.sentence(rest, asking));
    view.listBar.classList.toggle("desk-asking", asking);
    view.rest.ariaPressed = `${asking}`;
    view.rest.hidden = list.checking;
    view.nextQuery.hidden = !list.checking;
  }

  sentence(rest, asking) {
    const { checking, open, pairs, answers } = this.list;
    if (checking && !answers.size) return "These pairs no longer need your answer.";
    if (checking) return "Check your answers. To change one, tap its new grade, or go to it with the arrow keys.";
    const unseen = open.size - rest;
    const except = unseen ? ` This leaves out ${unseen} that you have not seen yet.` : "";
    if (asking) return `Choose the grade for ${plural(rest, "pair")}.${except}`;
    return `${open.size} of ${pairs.size} left to grade.${unseen ? ` Scroll to see ${unseen} of them.` : ""}`;
  }

  box(key) {
    return this.items.get(key)?.root.getBoundingClientRect();
  }

  isInView(key) {
    const [item, all] = [this.box(key), this.node.getBoundingClientRect()];
    if (!item) return false;
    const showing = Math.min(item.bottom, all.bottom) - Math.max(item.top, all.top);
    return showing >= Math.min(ENOUGH_IN_VIEW, all.height / 2);
  }

  /** Scrolls as little as shows the item, or else its start. With `toTop`, what follows it fills the screen. */
  reveal(key, toTop = false) {
    const item = this.box(key);
    this.toReveal = item ? null : key;
    if (!item) return;
    const all = this.node.getBoundingClientRect();
    const [above, below] = [item.top - all.top - 4, item.bottom - all.bottom + 4];
    if (above < 0 || below > 0) this.node.scrollTop += above < 0 || toTop ? above : Math.min(above, below);
  }

  /** The key of the nearest item in the row below (1) or above (-1). */
  inNextRow(key, step) {
    const keys = step > 0 ? this.list.keys : this.list.keys.reverse();
    const from = this.box(key);
    let best;
    for (const each of keys.slice(keys.indexOf(key) + 1)) {
      const box = this.box(each);
      if (!from || !box || (best && box.top !== best.top)) break;
      const distance = Math.abs(box.left - from.left);
      if (box.top !== from.top && (!best || distance < best.distance)) best = { key: each, top: box.top, distance };
    }
    return best?.key;
  }
}

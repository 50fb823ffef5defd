const REASONS = [
  "The query is unclear",
  "The passage is broken or incomplete",
  "I do not read this language",
  "It needs knowledge that I do not have",
];

/** The dialogs over the desk: guidelines, "can't judge" and history. One is open at a time. */
class Panels {
  constructor(view) {
    this.view = view;
  }

  /** Its name, or null. */
  get open() {
    return this.view.panel.open ? this.name : null;
  }

  show(name, title, ...content) {
    this.name = name;
    this.view.panelTitle.textContent = title;
    this.view.panelBody.replaceChildren(...content);
    this.view.panel.showModal();
  }

  close() {
    this.view.panel.close();
    this.view.root.focus({ preventScroll: true });
  }

  guidelines() {
    const { guidelines, grades } = this.view.setup;
    const scale = grades.map(({ description }, label) =>
      element("li", {}, this.view.chip({ label }), description ? `: ${description}` : ""),
    );
    const text = guidelines || "This project has no other guidelines.";
    const body = element("div", { className: "desk-text", dir: "auto", tabIndex: 0 }, text);
    this.show("guidelines", "Guidelines", element("ul", {}, ...scale), body);
    body.focus({ preventScroll: true });
  }

  cannot(onReason) {
    const choose = (reason) => {
      this.close();
      onReason(reason);
    };
    this.choices = REASONS.map((reason, place) =>
      element(
        "button",
        { className: "desk-row", onclick: () => choose(reason) },
        element("kbd", {}, `${place + 1}`),
        ` ${reason}`,
      ),
    );
    const other = element("input", {
      placeholder: "Or type another reason and press Enter",
      ariaLabel: "Another reason",
      maxLength: 500,
      required: true,
      dir: "auto",
    });
    const form = element("form", {}, other);
    form.onsubmit = (event) => {
      event.preventDefault();
      choose(other.value);
    };
    const why =
      this.view.mode === "review"
        ? "Why leave this pair out of the qrels?"
        : "Why can't this pair be judged?";
    this.show("cannot", why, ...this.choices, form);
    this.choices[0].focus();
  }

  /** `find(search, offset)` promises a page of judged pairs. */
  history(find, onPick) {
    const search = element("input", {
      type: "search",
      placeholder: "Search your queries, passages and notes",
      ariaLabel: "Search",
      maxLength: 200,
      dir: "auto",
    });
    const list = element("div");
    const more = element("button", { hidden: true }, "Show older");
    let latest = 0;
    let running;
    const load = async (offset) => {
      const mine = ++latest;
      await running; // The server takes few searches at a time, and only the last one is wanted.
      if (mine !== latest) return;
      let problem = "The history needs a connection to the server.";
      running = find(search.value, offset).catch(({ detail }) => void (problem = detail ?? problem));
      const pairs = await running;
      if (mine !== latest) return;
      if (!offset) list.replaceChildren();
      list.append(...(pairs ?? []).map((pair) => this.historyRow(pair, onPick)));
      if (!list.children.length) list.append(pairs ? "Nothing found." : problem);
      more.hidden = !pairs?.at(-1)?.older;
    };
    let typing;
    search.oninput = () => {
      clearTimeout(typing);
      typing = setTimeout(() => load(0), 200);
    };
    more.onclick = () => load(list.children.length);
    this.show("history", "Your answers, newest first", search, list, more);
    search.focus();
    load(0);
  }

  historyRow(pair, onPick) {
    const when = new Date(pair.judgment.at).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const onclick = () => {
      this.close();
      onPick(pair);
    };
    return element(
      "button",
      { className: "desk-row", onclick },
      this.view.chip(pair.judgment),
      " — ",
      element("bdi", {}, shortened(pair.query, 120)),
      element(
        "small",
        { dir: "auto" },
        shortened([pair.title, pair.passage].filter(Boolean).join(": "), 160),
      ),
      this.view.quotesLine(pair.judgment.evidence),
      element("small", {}, when, pair.judgment.note ? ` · ${pair.judgment.note}` : ""),
      pair.retired ? element("small", {}, "This answer no longer counts, because the lead changed or retired its query or passage.") : "",
    );
  }
}

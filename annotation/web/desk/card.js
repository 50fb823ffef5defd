const PRICE = /price|preis|prix|precio|prezzo|preço|prijs/i;

/**
 * Draws a pair's passage or product into any element, with its saved evidence. `pattern` is a `queryPattern`
 * or null. The card is narrow or wide as its element is, and `--image-size` there sets the image's height.
 */
function drawCard(node, pair, pattern) {
  const card = new Card(node);
  card.show(pair, pattern);
  card.passageView.paint(fromQuotes(pair.passage, pair.judgment?.evidence ?? []));
}

/** A passage with its title and fields or, with an image or a link, a product. Its text is drawn by `paint`. */
class Card {
  constructor(node) {
    const part = (tag, name) => (this[name] = element(tag, { className: `desk-card-${name}` }));
    const parts = [part("h3", "title"), part("dl", "price"), part("div", "passage"), part("dl", "fields"), part("p", "link")];
    this.root = element("div", { className: "desk-card" }, part("div", "image"), element("div", {}, ...parts));
    this.passageView = new PassageView(this.passage, node);
    node.replaceChildren(this.root);
  }

  show(pair, pattern) {
    const withMarks = (tag, text) => writeDirected(element(tag), text, (part) => marked(part, pattern));
    const row = ([name, value]) => element("div", {}, element("dt", { dir: "auto" }, name), withMarks("dd", `${value}`));
    const fields = Object.entries(pair.fields);
    const isProduct = !!(pair.image || pair.link);
    const price = isProduct && fields.find(([name]) => PRICE.test(name));
    this.root.classList.toggle("desk-product", isProduct);
    // A product with no description has its name as its text.
    this.root.classList.toggle("desk-name-only", isProduct && !pair.title && !pair.markdown && pair.passage.length <= 200);
    this.image.replaceChildren(); // First, so that the last pair's image is free to be shown again.
    fill(this.image, pair.image ? imageFrame(pair.image) : "");
    writeDirected(this.title, pair.title ?? "", (part) => marked(part, pattern));
    fill(this.price, price ? row(price) : "");
    this.passageView.show(pair, pattern);
    fill(this.fields, ...fields.filter((field) => field !== price).map(row));
    fill(this.link, pair.link ? linkTo(pair.link) : "");
  }
}

/** It names the host as the browser reads it. The server has let only http and https through. */
function linkTo(address) {
  const link = element("a", { href: address, target: "_blank", rel: "noopener noreferrer", title: address });
  link.append(`Open on ${link.host || "its site"} ↗`);
  link.addEventListener("click", (event) => {
    event.stopPropagation(); // It is no tap on the pair.
    // Or Enter would open it again, and Space would not scroll.
    if (event.detail) link.closest(".desk")?.focus({ preventScroll: true });
  });
  return link;
}

/** Fills the node with what the lead shows beside the query. What the judge has folded away stays so. */
function drawQueryContext(node, pair) {
  const parts = Object.entries({ "Earlier in the conversation": pair.history, "Reference answer": pair.reference });
  const drawn = JSON.stringify(parts);
  if (node.drawn === drawn) return;
  node.drawn = drawn;
  const folded = [...node.querySelectorAll("details:not([open]) > summary")].map((summary) => summary.textContent);
  const sections = parts
    .filter(([, text]) => text)
    .map(([name, text]) =>
      element("details", { open: !folded.includes(name) }, element("summary", {}, name), writeDirected(element("p"), text)),
    );
  node.className = "desk-context";
  fill(node, ...sections);
}

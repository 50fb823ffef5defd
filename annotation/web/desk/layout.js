// A passage is drawn as leaves: elements that each show one stretch of the stored text, in the text's order.
// So a place on screen is always a place in that text, and nothing of it ever passes through HTML.

/** The elements that Markdown may make, by the server's names. None of them can load or run anything. */
const MARKDOWN_TAGS = new Set("p h4 blockquote ul ol li pre code table thead tbody tr th td em strong s hr br".split(" "));
const OWN_DIRECTION = new Set("p h4 blockquote ul ol li table th td".split(" "));

/** Fills the node with the text as it was typed, and returns the leaves. */
function layOutAsTyped(node, text) {
  const leaves = directedRuns(text).map(({ start, end, dir }) => ({ start, end, node: element("div", { dir }) }));
  node.replaceChildren(...leaves.map((leaf) => leaf.node));
  return leaves;
}

/** The same for the tree that `judging/markdown.py` describes. A leaf's `shown` stands for what is stored there. */
function layOutMarkdown(node, text, tree) {
  const leaves = [];
  const placeOf = placesOfCodePoints(text);
  const hasDirections = RIGHT_TO_LEFT.test(text);
  const asLeaf = ([start, end, shown], made) => {
    leaves.push({ start: placeOf(start), end: placeOf(end), shown, node: made });
    return made;
  };
  const draw = (part) => {
    if (Array.isArray(part)) return asLeaf(part, element("span"));
    const { tag, kind, value, title = "", children } = part;
    const first = leaves.length;
    const made = element(MARKDOWN_TAGS.has(tag) ? tag : "span");
    if (children.length === 1 && Array.isArray(children[0])) asLeaf(children[0], made);
    else for (const child of children) made.append(draw(child));
    if (kind) made.dataset.kind = kind;
    if (title) made.title = title;
    if (value !== undefined) made.value = value;
    if (tag === "pre") made.dir = "ltr";
    if (hasDirections && OWN_DIRECTION.has(tag) && leaves.length > first) {
      const dir = mainDirection(leaves.slice(first).map(({ start, end }) => text.slice(start, end)).join(" "), "");
      if (dir) made.dir = dir;
    }
    return made;
  };
  node.replaceChildren(...tree.map(draw));
  return leaves;
}

function placesOfCodePoints(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (number) => number;
  const places = [0];
  for (const character of text) places.push(places.at(-1) + character.length);
  return (number) => places[number];
}

/** The text with spaces for all that no leaf shows, and a paragraph's end for each line's end among that. */
function visibleText(text, leaves) {
  const blank = (part) => part.replace(/[^\n]/g, " ").replaceAll("\n", "\u2029");
  let visible = "";
  for (const { start, end } of leaves) visible += blank(text.slice(visible.length, start)) + text.slice(start, end);
  return visible + blank(text.slice(visible.length));
}

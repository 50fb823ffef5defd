// A browser's own dir="auto" goes by the first letter, so one Latin word turns a whole Arabic paragraph round.

const RIGHT_TO_LEFT = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const CAPITALISED = "\\p{Ll}*\\p{Lu}[\\p{Lu}\\p{Ll}\\d]*";
// An address counts as one word, and so does a name such as "iPhone 15 Pro Max", or one Chinese character.
const DIRECTED_WORD = new RegExp(
  `https?://\\S+|${CAPITALISED}(?:[ \\d-]+${CAPITALISED})*|\\p{sc=Han}|\\p{L}[\\p{L}\\p{M}]*`,
  "gu",
);

/** "rtl" or "ltr", as most of the words are written. A text with no letters keeps the direction `around` it. */
function mainDirection(text, around = "ltr") {
  if (!RIGHT_TO_LEFT.test(text)) return /\p{L}/u.test(text) ? "ltr" : around;
  const words = text.match(DIRECTED_WORD) ?? [];
  return 2 * words.filter((word) => RIGHT_TO_LEFT.test(word)).length >= words.length ? "rtl" : "ltr";
}

/** The whole text as `{start, end, dir}`, with one for each run of paragraphs that have the same direction. */
function directedRuns(text) {
  if (!RIGHT_TO_LEFT.test(text)) return [{ start: 0, end: text.length, dir: "ltr" }];
  const runs = [];
  const first = mainDirection(text);
  for (const { index, 0: line } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const [last, end] = [runs.at(-1), index + line.length];
    const dir = mainDirection(line, last?.dir ?? first);
    if (last?.dir === dir) last.end = end;
    else runs.push({ start: index, end, dir });
  }
  return runs;
}

/** Puts the text in the node, each paragraph in its own direction. `draw` turns a part of it into children. */
function writeDirected(node, text, draw = (part) => [part]) {
  const runs = directedRuns(text);
  node.dir = runs.length > 1 ? mainDirection(text) : runs[0].dir;
  const blocks = runs.map(({ start, end, dir }) => {
    const block = Object.assign(document.createElement("span"), { dir });
    block.style.display = "block";
    block.append(...draw(text.slice(start, end)));
    return block;
  });
  node.replaceChildren(...(runs.length > 1 ? blocks : blocks[0].childNodes));
  node.hidden = !text;
  return node;
}

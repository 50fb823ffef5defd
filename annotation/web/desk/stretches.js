// A stretch is [start, end] in a JavaScript string. The server counts code points, and a quote is [start, text].

const WRAPPED_LINE = /(?<![\r\n])\r?\n(?=[ \t]*\p{Ll})/gu;
// After a title, an initial or the number of a list's item.
const NO_FULL_STOP = /(?<=(?<![\p{L}\p{N}])(?:Mrs?|Ms|Dr|Prof|St|vs|e\.g|i\.e|\p{Lu})|^[ \t]*\d{1,3})\.(?= )/gmu;
// Thai and Lao end a sentence with a space.
const SPACE_AS_FULL_STOP = /(?<=[\p{sc=Thai}\p{sc=Lao}]) (?=[\p{sc=Thai}\p{sc=Lao}])/gu;
/** No sentence or word is looked for further than this from a place, so that a long text costs no more. */
const REACH = 2000;

const touches = ([start, end], [from, to]) => start < to && from < end;

/** The number of the first stretch that passes a test which all later ones pass too, or else their count. */
function firstWhere(stretches, passes) {
  let [low, high] = [0, stretches.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(stretches[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Where the code point with this number starts. */
function placeOfCodePoint(text, number) {
  let place = 0;
  for (let left = number; left > 0 && place < text.length; left--) place += text.codePointAt(place) > 0xffff ? 2 : 1;
  return place;
}

function asQuotes(text, stretches) {
  return stretches.map(([start, end]) => [[...text.slice(0, start)].length, text.slice(start, end)]);
}

/** The stretches of those quotes that do stand in the text. */
function fromQuotes(text, quotes) {
  return quotes.flatMap(([number, words]) => {
    const start = placeOfCodePoint(text, number);
    return text.startsWith(words, start) ? [[start, start + words.length]] : [];
  });
}

/** In order and without white space at their ends. Those with only white space between them become one. */
function joined(text, stretches) {
  const result = [];
  for (const [start, end] of trimmed(text, stretches).sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && !text.slice(last[1], start).trim()) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

function trimmed(text, stretches) {
  return stretches.flatMap(([start, end]) => {
    const part = text.slice(start, end);
    return part.trim() ? [[end - part.trimStart().length, start + part.trimEnd().length]] : [];
  });
}

function without(stretches, [from, to]) {
  return stretches
    .flatMap(([start, end]) => [
      [start, Math.min(end, from)],
      [Math.max(start, to), end],
    ])
    .filter(([start, end]) => start < end);
}

const segmenters = {};

/** The text's sentences or words. A browser without `Intl.Segmenter` goes by lines, full stops and spaces. */
function segments(text, granularity) {
  if (!Intl.Segmenter) {
    const pattern = granularity === "word" ? /\S+/g : /.+?(?:[.!?](?=\s)|[。！？]|$)/gm;
    return [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
  }
  const parts = (segmenters[granularity] ??= new Intl.Segmenter(undefined, { granularity })).segment(text);
  return Array.from(parts, ({ index, segment }) => [index, index + segment.length]);
}

function sentencesOf(text) {
  const flowing = text
    .replace(WRAPPED_LINE, (end) => " ".repeat(end.length))
    .replace(NO_FULL_STOP, ",")
    .replace(SPACE_AS_FULL_STOP, "\n");
  return trimmed(text, segments(flowing, "sentence"));
}

const wordsOf = (text) => segments(text, "word");

/** The sentence or word that `place` lies strictly inside, if any. `split` is `sentencesOf` or `wordsOf`. */
function cutAt(text, place, split) {
  const from = Math.max(0, place - REACH);
  return split(text.slice(from, place + REACH))
    .map(([start, end]) => [from + start, from + end])
    .find(([start, end]) => start < place && place < end);
}

function outToWords(text, [start, end]) {
  return [cutAt(text, start, wordsOf)?.[0] ?? start, cutAt(text, end, wordsOf)?.[1] ?? end];
}

function inToSentences(text, [start, end]) {
  return [cutAt(text, start, sentencesOf)?.[1] ?? start, cutAt(text, end, sentencesOf)?.[0] ?? end];
}

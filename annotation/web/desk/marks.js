const COMMON_WORDS = new Set(
  `a an and any are as at be but by can could did do does for from get had has have how i if in into is it its me my
  no not of on or our s should so t than that the their them there they this to was we were what when where which who
  why will with would you your`.split(/\s+/),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const KOREAN = /\p{sc=Hangul}/u;
const LETTER = "[\\p{L}\\p{M}\\p{N}]";
// These scripts follow a Latin word without a space, as in "iPhone을".
const SPACED_LETTER = `(?!${UNSPACED.source}|${KOREAN.source})${LETTER}`;
// A character with all that may compose with it: accents, Korean vowels and finals, and kana's voicing signs.
const CHARACTER = /[^][\p{M}\u1160-\u11ff\uff9e\uff9f]*/gu;
const MOST_TERMS = 60;
const MOST_MARKS = 500;
const LONGEST_KOREAN_STEM = 12;

/** The same for any case, width or composition. Going through capitals makes "ss" of "ß". */
function foldedText(text) {
  const lower = text.normalize("NFKC").toUpperCase().toLowerCase().normalize("NFKC");
  return lower.replaceAll("ς", "σ").replaceAll("i\u0307", "i");
}

function queryWords(query) {
  const runs = query.normalize("NFC").match(new RegExp(`${LETTER}+`, "gu")) ?? [];
  const words = runs.flatMap((run) =>
    (UNSPACED.test(run) || KOREAN.test(run)) && Intl.Segmenter
      ? [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(run)].map((part) => part.segment)
      : run,
  );
  // Folding can bring in punctuation, as in "⑴". Without it, the words need no escaping.
  return words.flatMap((word) => foldedText(word).match(new RegExp(`${LETTER}+`, "gu")) ?? []);
}

/** Korean joins its endings to the word, so any start of two syllables or more may be the stem. */
function koreanStems(word) {
  const stems = [word];
  for (let end = Math.min(word.length - 1, LONGEST_KOREAN_STEM); end >= 2; end--) stems.push(word.slice(0, end));
  return stems;
}

function withEnglishEndings(word) {
  if (!/^[a-z]{4,}$/.test(word)) return /^[a-z]{3}$/.test(word) ? `${word}s?` : word;
  return `${word.replace(/(?<=.{4})(ing|ed|es|e)$|(?<=.{3})s$/, "")}(?:e|s|es|ed|ing)?`;
}

/** A pattern for the query's words and their plainest inflections in folded text, or null if there are none. */
function queryPattern(query) {
  const terms = [...new Set(queryWords(query))]
    .filter((word) => !COMMON_WORDS.has(word))
    .slice(0, MOST_TERMS)
    .flatMap((word) => (KOREAN.test(word) ? koreanStems(word) : word))
    .sort((a, b) => b.length - a.length);
  const unspaced = terms.filter((word) => UNSPACED.test(word));
  const korean = terms.filter((word) => KOREAN.test(word));
  const spaced = terms.filter((word) => !UNSPACED.test(word) && !KOREAN.test(word)).map(withEnglishEndings);
  const patterns = [
    unspaced.length && `(?:${unspaced.join("|")})(?!\\p{M})`,
    korean.length && `(?<!${KOREAN.source})(?:${korean.join("|")})`,
    spaced.length && `(?<!${SPACED_LETTER})(?:${spaced.join("|")})(?!${SPACED_LETTER})`,
  ];
  return terms.length ? new RegExp(patterns.filter(Boolean).join("|"), "gu") : null;
}

/** The folded text, and a function from a place in it to the place in the text itself. */
function foldedWithPlaces(text) {
  if (!/[^\0-\x7f]/.test(text)) return [text.toLowerCase(), (place) => place];
  const known = new Map();
  const places = [];
  const folded = text.replace(CHARACTER, (character, place) => {
    if (!known.has(character)) known.set(character, foldedText(character));
    const piece = known.get(character);
    for (let count = piece.length; count > 0; count--) places.push(place);
    return piece;
  });
  return [folded, (place) => places[place] ?? text.length];
}

/** The start and end of each of the query's words in the text. */
function queryStretches(text, pattern) {
  if (!pattern) return [];
  const [folded, placeOf] = foldedWithPlaces(text);
  const found = [];
  for (const match of folded.matchAll(pattern)) {
    if (found.length >= MOST_MARKS) break;
    const [start, stop] = [match.index, match.index + match[0].length].map(placeOf);
    // Browsers differ on where a compound splits, as Thai's "น้ำตาล" does, so its parts make one mark.
    if (found.at(-1)?.[1] === start) found.at(-1)[1] = stop;
    else if (start < stop) found.push([start, stop]);
  }
  return found;
}

/** The text as strings and <mark> elements, for `replaceChildren`. It never passes through HTML. */
function marked(text, pattern) {
  const parts = [];
  let end = 0;
  for (const [start, stop] of queryStretches(text, pattern)) {
    parts.push(text.slice(end, start), element("mark", {}, text.slice(start, stop)));
    end = stop;
  }
  return [...parts, text.slice(end)];
}

const COMMON_WORDS = new Set(
  `a an and any are as at be but by can could did do does for from get had has have how i if in into is it its me my
  no not of on or our s should so t than that the their them there they this to was we were what when where which who
  why will with would you your`.split(/\s+/),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const LETTER = "[\\p{L}\\p{M}\\p{N}]";
const MOST_TERMS = 60;
const MOST_MARKS = 500;

/** A pattern for the query's words and their plainest inflections, or null if it has none worth marking. */
function queryPattern(query) {
  const runs = query.toLowerCase().match(new RegExp(`${LETTER}+`, "gu")) ?? [];
  const words = runs.flatMap((run) =>
    UNSPACED.test(run) && Intl.Segmenter
      ? [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(run)].map((part) => part.segment)
      : run,
  );
  // The words hold only letters and digits, so they need no escaping.
  const terms = [...new Set(words)]
    .filter((word) => !COMMON_WORDS.has(word))
    .slice(0, MOST_TERMS)
    .sort((a, b) => b.length - a.length);
  const unspaced = terms.filter((word) => UNSPACED.test(word));
  const stems = terms
    .filter((word) => !UNSPACED.test(word))
    .map((word) => {
      if (!/^[a-z]{4,}$/.test(word)) return /^[a-z]{3}$/.test(word) ? `${word}s?` : word;
      const stem = word.replace(/(?<=.{4})(ing|ed|es|e)$|(?<=.{3})s$/, "");
      return `${stem}(?:e|s|es|ed|ing)?`;
    });
  const spaced = stems.length ? [`(?<!${LETTER})(?:${stems.join("|")})(?!${LETTER})`] : [];
  return terms.length ? new RegExp([...unspaced, ...spaced].join("|"), "giu") : null;
}

/** The text as strings and <mark> elements, for `replaceChildren`. It never passes through HTML. */
function marked(text, pattern) {
  const parts = [];
  let end = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    if (parts.length >= 2 * MOST_MARKS) break;
    parts.push(text.slice(end, match.index), element("mark", {}, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

const KEYS = {
  u: "undo",
  z: "undo",
  backspace: "undo",
  s: "skip",
  x: "cannot",
  n: "note",
  e: "mark",
  delete: "unmark",
  p: "promote",
  l: "toggleList",
  r: "gradeRest",
  g: "guidelines",
  "?": "guidelines",
  h: "history",
  escape: "leaveAsIs",
};
const SCROLL = { arrowdown: 0.25, arrowup: -0.25, pagedown: 0.85, pageup: -0.85, " ": 0.85 };

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** What the key means, also on a layout whose letters are not Latin or whose digits need Shift. */
function keyName({ key = "", code = "" }) {
  if (/^[a-z0-9?]$/i.test(key)) return key.toLowerCase();
  const place = key.length === 1 && /^(?:Digit|Key)(.)$/.exec(code);
  return (place ? place[1] : key).toLowerCase();
}

/** What a key does while the sentences show their letters, if that differs from what it always does. */
function whilePicking(desk, name, { shiftKey, target }) {
  const { marker } = desk;
  if (LETTERS.includes(name)) return () => marker.sentenceWith(name) && desk.pick(marker.sentenceWith(name), shiftKey);
  if (name === "enter" && !target.closest?.("button, a")) return () => desk.pick(marker.sentences[marker.cursor], shiftKey);
  return {
    w: () => desk.whole(),
    escape: () => marker.stopPicking(),
    arrowright: () => marker.moveCursor(1),
    arrowleft: () => marker.moveCursor(-1),
  }[name];
}

function onKey(desk, event) {
  const { view, panels } = desk;
  const name = keyName(event);
  const take = (act, mayRepeat = false) => {
    event.preventDefault();
    event.stopImmediatePropagation(); // Streamlit has keys of its own.
    if (mayRepeat || !event.repeat) act();
  };
  // Safari ends the composition before it sends the input method's Enter, so only its keyCode tells.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (event.target === view.note && !isComposing && (name === "escape" || (name === "enter" && !event.shiftKey)))
    return take(() => view.root.focus({ preventScroll: true }));
  if (event.target.closest?.("textarea, select, input:not([type=radio], [type=checkbox]), [contenteditable]"))
    return;
  if (event.altKey || ((event.ctrlKey || event.metaKey) && (name !== "z" || event.shiftKey))) return;
  if (panels.open === "cannot" && panels.choices[name - 1])
    return take(() => panels.choices[name - 1].click());
  if (panels.open === "guidelines" && KEYS[name] === "guidelines") return take(() => panels.close());
  if (panels.open) return;
  if (desk.paused) return take(() => desk.resume());
  if (desk.feedback && (name === "enter" || name === " ")) return take(() => desk.onward());
  const pickingAct = desk.current && desk.marker.picking && whilePicking(desk, name, event);
  if (pickingAct) return take(pickingAct);
  const isOnButton = event.target.closest?.("button, a, summary");
  if (desk.isListing && ARROWS[name]) return take(() => desk.moveCursor(...ARROWS[name]), true);
  if (desk.isListing && name === "enter" && !isOnButton) return take(() => desk.onward());
  if (/^\d$/.test(name)) return take(() => desk.grade({ grade: name }));
  if (desk[KEYS[name]]) return take(() => desk[KEYS[name]]());
  if (SCROLL[name] && !(name === " " && isOnButton)) {
    event.preventDefault();
    const scroller = desk.isListing ? view.items : view.scroller;
    scroller.scrollBy(0, SCROLL[name] * scroller.clientHeight);
  }
}

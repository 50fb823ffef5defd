/** Nobody reads a pair in this time, so a tap this soon after the one that brought it is half of a double tap. */
const DOUBLE_TAP_MS = 400;
/** These answer nothing, and may well be tapped twice in a row. */
const REPEATABLE = ["undo", "guidelines", "history", "note", "close", "gradeRest"];

/** Presses the desk's buttons, but never on a pair that a double tap has only just put there. */
class Taps {
  constructor(desk) {
    this.desk = desk;
    this.changedAt = -Infinity;
    // The dialogs' buttons act before the click gets back up to the desk.
    desk.view.root.addEventListener("click", ({ target }) => (this.before = desk.scene(target)), true);
    desk.view.root.addEventListener("click", (event) => this.onClick(event));
  }

  onClick({ target, detail, timeStamp }) {
    const { desk } = this;
    const button = target.closest("[data-do]");
    const isTap = detail > 0; // Not Enter or Space on the button.
    const isTooSoon = isTap && timeStamp - this.changedAt < DOUBLE_TAP_MS;
    // After a click or tap, Space and Enter must not press the same button for the next pair.
    if (button && isTap) desk.view.root.focus({ preventScroll: true });
    const wasPaused = desk.paused;
    if (wasPaused) desk.resume();
    else if (button && (!isTooSoon || REPEATABLE.includes(button.dataset.do))) desk[button.dataset.do](button.dataset);
    const hasChanged = wasPaused || desk.scene(target).some((part, place) => part !== this.before[place]);
    if (isTap && hasChanged) this.changedAt = timeStamp;
  }
}

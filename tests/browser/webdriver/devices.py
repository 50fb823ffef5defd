"""A page's keyboard, mouse, finger and clock."""

import time

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command

_KEYS = {
    "Alt": Keys.ALT,
    "ArrowDown": Keys.DOWN,
    "ArrowLeft": Keys.LEFT,
    "ArrowRight": Keys.RIGHT,
    "ArrowUp": Keys.UP,
    "Backspace": Keys.BACKSPACE,
    "Control": Keys.CONTROL,
    "Delete": Keys.DELETE,
    "End": Keys.END,
    "Enter": Keys.RETURN,
    "Escape": Keys.ESCAPE,
    "Home": Keys.HOME,
    "PageDown": Keys.PAGE_DOWN,
    "PageUp": Keys.PAGE_UP,
    "Shift": Keys.SHIFT,
    "Space": Keys.SPACE,
    "Tab": Keys.TAB,
}
_PRESS, _RELEASE = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
_DOUBLE_CLICK_SECONDS = 0.45


class Keyboard:
    def __init__(self, page):
        self.page = page

    def _send(self, *actions):
        actions = [{"type": kind, "value": _KEYS.get(key, key)} for kind, key in actions]
        self.page.driver.execute(
            Command.W3C_ACTIONS, {"actions": [{"type": "key", "id": "keys", "actions": actions}]}
        )

    def down(self, key):
        self._send(("keyDown", key))

    def up(self, key):
        self._send(("keyUp", key))

    def press(self, chord):
        keys = chord.split("+")
        self._send(*(("keyDown", key) for key in keys), *(("keyUp", key) for key in reversed(keys)))

    def type(self, text):
        self._send(*((kind, letter) for letter in text for kind in ("keyDown", "keyUp")))


class Pointer:
    def __init__(self, page, kind):
        self.page, self.kind, self.released_at = page, kind, 0

    def _send(self, *actions):
        source = {"type": "pointer", "id": self.kind, "parameters": {"pointerType": self.kind}}
        self.page.driver.execute(Command.W3C_ACTIONS, {"actions": [source | {"actions": actions}]})

    def move(self, x, y, steps=1):
        self._send(_move(x, y))

    def _wait_for_a_new_click(self):
        # Playwright says how many clicks it means. Here, two presses in quick succession are a double click.
        time.sleep(max(0, self.released_at + _DOUBLE_CLICK_SECONDS - time.monotonic()))

    def down(self):
        self._wait_for_a_new_click()
        self._send(_PRESS)

    def up(self):
        self._send(_RELEASE)
        self.released_at = time.monotonic()

    def click(self, x, y, click_count=1):
        self._wait_for_a_new_click()
        self._send(_move(x, y), *[_PRESS, _RELEASE] * click_count)
        self.released_at = time.monotonic()

    def dblclick(self, x, y):
        self.click(x, y, click_count=2)

    def tap(self, x, y):
        self._send(_move(x, y), _PRESS, _RELEASE)


def _move(x, y):
    return {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0}


class Clock:
    """Moves what the page reads from its clocks. Its timers still take their real time."""

    def __init__(self, page):
        self.page = page

    def install(self):
        self.page.evaluate("""() => {
          window.skipped = 0;
          for (const clock of [Date, performance]) {
            const now = clock.now.bind(clock);
            clock.now = () => now() + skipped;
          }
        }""")

    def fast_forward(self, time):
        """By `minutes:seconds`."""
        minutes, seconds = map(int, time.split(":"))
        self.page.evaluate("(seconds) => (skipped += 1000 * seconds)", 60 * minutes + seconds)

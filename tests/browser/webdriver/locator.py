"""Finding elements, acting on them, and `expect`."""

import re
import time
from pathlib import Path

from selenium.common.exceptions import JavascriptException

PATIENCE_MS = 20_000
_FIND = Path(__file__).with_name("find.js").read_text(encoding="utf-8")

# The middle of an element, or null while something else would get a click there.
_POINT = """(node) => {
  const middle = () => {
    const { x, y, width, height } = node.getBoundingClientRect();
    const point = [x + width / 2, y + height / 2];
    const target = node.closest("button, a, label") ?? node;
    return width && !node.disabled && target.contains(document.elementFromPoint(...point)) ? point : null;
  };
  return middle() ?? (node.scrollIntoView({ block: "center" }), middle());
}"""
_SHARE_IN_WINDOW = """(node) => new Promise((done) =>
  new IntersectionObserver(([entry]) => done(entry.intersectionRatio)).observe(node))"""


def wait_for(look, is_right, what, timeout=None):
    """What `look` gives, once that is right."""
    deadline = time.monotonic() + (timeout or PATIENCE_MS) / 1000
    while True:
        try:
            if is_right(seen := look()):
                return seen
        except JavascriptException as error:  # Also when the page was being left.
            seen = error.msg
        assert time.monotonic() < deadline, f"Waited in vain for {what}, and last saw {seen!r}"
        time.sleep(0.05)


def _for_script(text):
    return {"pattern": text.pattern} if isinstance(text, re.Pattern) else text


class Finder:
    """What pages and locators share."""

    def _then(self, *step):
        return Locator(self.page, [*self.steps, step])

    def locator(self, css, has_text=None):
        return self._then("css", css).filter(has_text=has_text)

    def get_by_test_id(self, name):
        return self.locator(f'[data-testid="{name}"]')

    def get_by_text(self, text, exact=False):
        return self._then("text", _for_script(text), exact)

    def get_by_label(self, text, exact=False):
        return self._then("label", _for_script(text), exact)

    def get_by_role(self, role, name=None, exact=False):
        return self._then("role", role, _for_script(name), exact)


class Locator(Finder):
    def __init__(self, page, steps):
        self.page, self.steps = page, steps

    def __repr__(self):
        return repr(self.steps)

    def filter(self, has_text=None, visible=None):
        narrowed = self if has_text is None else self._then("hasText", _for_script(has_text))
        return narrowed if visible is None else narrowed._then("visible", visible)

    def nth(self, place):
        return self._then("nth", place)

    first = property(lambda self: self.nth(0))
    last = property(lambda self: self.nth(-1))

    def all(self):
        return [self.nth(place) for place in range(self.count())]

    def evaluate_all(self, function, argument=None):
        script = (
            f"const [steps, argument] = arguments; {_FIND}; return window.eval(arguments[2])(found, argument)"
        )
        return self.page.driver.execute_script(script, self.steps, argument, function)

    def each(self, function, argument=None):
        """The function's value for each element that is there now."""
        return self.evaluate_all(
            f"(nodes, argument) => Promise.all(nodes.map((node) => ({function})(node, argument)))", argument
        )

    def evaluate(self, function, argument=None):
        """Waits until there is exactly one element."""
        only = f"""async (nodes, argument) =>
          nodes.length === 1 ? [await ({function})(nodes[0], argument)] : `${{nodes.length}} elements`"""
        (value,) = wait_for(
            lambda: self.evaluate_all(only, argument), lambda seen: isinstance(seen, list), self
        )
        return value

    def count(self):
        return self.evaluate_all("(nodes) => nodes.length")

    def is_visible(self):
        return self.filter(visible=True).count() > 0

    def wait_for(self, state="visible", timeout=None):
        counted = self if state in ("attached", "detached") else self.filter(visible=True)
        is_wanted = state in ("attached", "visible")
        wait_for(counted.count, lambda count: bool(count) == is_wanted, f"{self} to be {state}", timeout)

    def text_content(self):
        return self.evaluate("(node) => node.textContent")

    def inner_text(self):
        return self.evaluate("(node) => node.innerText")

    def all_text_contents(self):
        return self.each("(node) => node.textContent")

    def get_attribute(self, name):
        return self.evaluate("(node, name) => node.getAttribute(name)", name)

    def bounding_box(self):
        box = self.evaluate("(node) => node.getBoundingClientRect().toJSON()")
        return {name: box[name] for name in ("x", "y", "width", "height")}

    def scroll_into_view_if_needed(self):
        self.evaluate("(node) => node.scrollIntoView({ block: 'nearest' })")

    def focus(self):
        self.evaluate("(node) => node.focus()")

    def fill(self, text):
        self.evaluate(
            "(node, text) => (node.focus(), node.select(), document.execCommand('insertText', false, text))",
            text,
        )

    def _point(self, timeout):
        return wait_for(lambda: self.evaluate(_POINT), bool, f"{self} to take a click", timeout)

    def click(self, timeout=None):
        self.page.mouse.click(*self._point(timeout))

    def dblclick(self, timeout=None):
        self.page.mouse.dblclick(*self._point(timeout))

    def tap(self, timeout=None):
        self.page.touchscreen.tap(*self._point(timeout))


def _has_text(text, wanted, whole):
    if isinstance(wanted, re.Pattern):
        return bool(wanted.search(text))
    text, wanted = " ".join(text.split()), " ".join(wanted.split())
    return text == wanted if whole else wanted in text


class Expectation:
    """`expect(locator)`. Each `to_…` also has its `not_to_…`."""

    def __init__(self, locator, message=None, wanted=True):
        self.locator, self.message, self.wanted = locator, message, wanted

    def __getattr__(self, name):
        if not name.startswith("not_"):
            raise AttributeError(name)
        return getattr(Expectation(self.locator, self.message, wanted=False), name.removeprefix("not_"))

    def _wait(self, look, is_right, what, timeout):
        what = f"{self.locator} {'to' if self.wanted else 'not to'} {what}. {self.message or ''}"
        wait_for(look, lambda seen: bool(is_right(seen)) == self.wanted, what, timeout)

    def _value(self, function, argument, wanted, timeout):
        def is_right(seen):
            return wanted.search(seen or "") if isinstance(wanted, re.Pattern) else seen == wanted

        self._wait(lambda: self.locator.evaluate(function, argument), is_right, f"have {wanted!r}", timeout)

    def _texts(self, wanted, whole, timeout):
        wanted = wanted if isinstance(wanted, list) else [wanted]

        def is_right(texts):
            return len(texts) == len(wanted) and all(map(_has_text, texts, wanted, [whole] * len(texts)))

        self._wait(self.locator.all_text_contents, is_right, f"say {wanted}", timeout)

    def to_have_text(self, text, timeout=None):
        self._texts(text, True, timeout)

    def to_contain_text(self, text, timeout=None):
        self._texts(text, False, timeout)

    def to_have_count(self, count, timeout=None):
        self._wait(self.locator.count, lambda seen: seen == count, f"be there {count} times", timeout)

    def to_be_visible(self, timeout=None):
        self._wait(self.locator.is_visible, bool, "be visible", timeout)

    def to_be_hidden(self, timeout=None):
        self._wait(self.locator.is_visible, lambda seen: not seen, "be hidden", timeout)

    def to_be_in_viewport(self, ratio=0, timeout=None):
        def is_right(share):
            return share > 0 and share >= ratio - 1e-6

        self._wait(lambda: self.locator.evaluate(_SHARE_IN_WINDOW), is_right, "be in the window", timeout)

    def to_be_focused(self, timeout=None):
        self._value("(node) => node === document.activeElement", None, True, timeout)

    def to_have_value(self, value, timeout=None):
        self.to_have_js_property("value", value, timeout)

    def to_have_js_property(self, name, value, timeout=None):
        self._value("(node, name) => node[name]", name, value, timeout)

    def to_have_attribute(self, name, value, timeout=None):
        self._value("(node, name) => node.getAttribute(name)", name, value, timeout)

    def to_have_css(self, name, value, timeout=None):
        self._value("(node, name) => getComputedStyle(node).getPropertyValue(name)", name, value, timeout)

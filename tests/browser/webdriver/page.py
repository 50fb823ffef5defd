"""A context, which is one running browser with its own proxy, and its pages."""

import time
from contextlib import contextmanager
from functools import partial

import pytest

from tests.browser.webdriver.devices import Clock, Keyboard, Pointer
from tests.browser.webdriver.locator import Finder, wait_for
from tests.browser.webdriver.network import Network


class Context:
    def __init__(self, browser, start, viewport):
        self.browser, self.viewport, self.network, self.pages = browser, viewport, Network(), []
        self.driver = start(self.network)
        # The first window stays blank, since closing the last one would end the browser.
        self.window = self.blank_window = self.driver.current_window_handle

    def driver_at(self, window):
        if window != self.window:
            self.driver.switch_to.window(window)
            self.window = window
        return self.driver

    def new_page(self):
        self.driver_at(self.blank_window).switch_to.new_window("window")
        self.window = self.driver.current_window_handle
        self.pages.append(Page(self, self.window))
        self.pages[-1].set_viewport_size(self.viewport)
        return self.pages[-1]

    def set_offline(self, is_offline):
        self.network.is_offline = is_offline
        for page in self.pages:
            page.evaluate("(name) => dispatchEvent(new Event(name))", "offline" if is_offline else "online")

    def route(self, pattern, handler):
        self.network.routes[pattern] = handler

    def unroute(self, pattern):
        del self.network.routes[pattern]

    def on(self, event, listener):
        if event not in self.network.listeners:
            pytest.skip(f"WebDriver does not report a page's {event} events")
        self.network.listeners[event].append(listener)

    def add_init_script(self, script):
        self.network.scripts.append(script)

    def cookies(self):
        return self.pages[0].driver.get_cookies()

    def new_cdp_session(self, page):
        pytest.skip("the rest needs Chromium's DevTools protocol, for a finger that scrolls or a slow line")

    def close(self):
        self.driver.quit()
        self.network.close()


class Page(Finder):
    def __init__(self, context, window):
        self.context, self.window, self.page, self.steps = context, window, self, []
        self.keyboard, self.clock = Keyboard(self), Clock(self)
        self.mouse, self.touchscreen = Pointer(self, "mouse"), Pointer(self, context.browser.finger)
        # The proxy cannot tell a context's pages apart.
        self.route, self.unroute = context.route, context.unroute
        self.on, self.add_init_script = context.on, context.add_init_script

    @property
    def driver(self):
        return self.context.driver_at(self.window)

    def goto(self, url):
        self.driver.get(url)

    def reload(self):
        self.driver.refresh()

    def go_back(self):
        self.driver.back()

    def go_forward(self):
        self.driver.forward()

    def close(self):
        self.driver.close()
        self.context.pages.remove(self)

    def screenshot(self, path):
        self.driver.save_screenshot(path)

    def evaluate(self, source, argument=None):
        script = """const value = window.eval(arguments[0]);
          return typeof value === "function" ? value(arguments[1]) : value"""
        return self.driver.execute_script(script, source, argument)

    def set_viewport_size(self, size):
        self.context.browser.resize(self.driver, **size)
        inner = partial(self.evaluate, "({ width: innerWidth, height: innerHeight })")
        wait_for(inner, lambda seen: seen == size, f"a window of {size}")

    def wait_for_selector(self, css, state="visible", timeout=None):
        self.locator(css).wait_for(state, timeout)

    def wait_for_function(self, source, arg=None, timeout=None):
        wait_for(partial(self.evaluate, source, arg), bool, source, timeout)

    @contextmanager
    def expect_event(self, event):
        if event != "load":
            pytest.skip(f"WebDriver does not report a page's {event} events")
        self.evaluate("window.isOld = true")
        yield
        self.wait_for_function("!window.isOld && document.readyState === 'complete'")

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

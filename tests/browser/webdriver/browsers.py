"""Starts Firefox and WebKit. WebDriver has no contexts, so each context is a browser of its own."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver

from tests.browser.webdriver.page import Context
from tests.helpers import missing

# Beside the background services that geckodriver turns off. The proxy refuses whatever is left.
_QUIET_FIREFOX = {
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.allow_hijacking_localhost": True,
    "network.proxy.failover_direct": False,
    "network.proxy.testing_localhost_is_secure_when_hijacked": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
_FIREFOX_ON_A_PHONE = {
    "dom.w3c_touch_events.enabled": 1,
    "ui.allPointerCapabilities": 1,
    "ui.primaryPointerCapabilities": 1,
}
# Otherwise the toolbar keeps WebKit's window wider than a phone.
_NARROW_TOOLBAR = "button, entry { min-width: 0; padding: 0; margin: 0; border-width: 0; }"


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is not installed")


class Browser:
    def new_context(
        self, viewport, color_scheme="light", ignore_https_errors=False, has_touch=False, is_mobile=False
    ):
        def start(network):
            options = self.options()
            options.accept_insecure_certs = ignore_https_errors
            return self.start(options, network.address, color_scheme, has_touch)

        return Context(self, start, viewport)


class Firefox(Browser):
    options, finger = webdriver.FirefoxOptions, "touch"

    def __init__(self):
        self.program, self.driver_program = _program("firefox-esr", "firefox"), _program("geckodriver")

    def start(self, options, proxy, color_scheme, has_touch):
        options.binary_location, options.enable_bidi = self.program, True
        options.add_argument("--headless")
        options.proxy = webdriver.Proxy({"httpProxy": proxy, "sslProxy": proxy})
        theme = {"layout.css.prefers-color-scheme.content-override": int(color_scheme == "light")}
        options.preferences.update(_QUIET_FIREFOX | theme | (_FIREFOX_ON_A_PHONE if has_touch else {}))
        # Without this, a released Firefox ignores `services.settings.server`.
        environment = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        return webdriver.Firefox(options, webdriver.FirefoxService(self.driver_program, env=environment))

    def resize(self, driver, width, height):
        window = driver.current_window_handle
        driver.browsing_context.set_viewport(context=window, viewport={"width": width, "height": height})


class WebKit(Browser):
    # WebKitGTK's driver has no finger. A phone's layout is still worth testing in Safari's engine.
    options, finger = webdriver.WebKitGTKOptions, "mouse"

    def __init__(self, environment):
        self.environment, self.driver_program = environment, _program("WebKitWebDriver")

    def start(self, options, proxy, color_scheme, has_touch):
        # With WebDriver's own setting, it would speak TLS to the proxy.
        options.arguments.extend(["--automation", f"--proxy=http://{proxy}"])
        environment = self.environment | {"GTK_THEME": f"Adwaita:{color_scheme}"}
        return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(self.driver_program, env=environment))

    def resize(self, driver, width, height):
        window, inner = driver.get_window_size(), driver.execute_script("return [innerWidth, innerHeight]")
        driver.set_window_size(window["width"] - inner[0] + width, window["height"] - inner[1] + height)


@contextmanager
def webkit():
    """It cannot run without a screen, so it gets a virtual one."""
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "2000x2000x24", "-nolisten", "tcp"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen,
    ):
        try:
            (settings := Path(home, ".config", "gtk-3.0")).mkdir(parents=True)
            (settings / "gtk.css").write_text(_NARROW_TOOLBAR)
            yield WebKit(
                {
                    "DISPLAY": f":{screen.stdout.readline().strip()}",
                    "HOME": home,
                    "PATH": os.environ["PATH"],
                    "LANG": "C.UTF-8",
                    "NO_AT_BRIDGE": "1",
                    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
                }
            )
        finally:
            screen.terminate()

"""Firefox and WebKit through WebDriver, behind as much of Playwright's API as the desk's tests use.

Playwright itself drives only its own patched builds of these two, which are not what people run.
"""

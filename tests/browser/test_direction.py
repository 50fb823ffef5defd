"""The rule for a text's direction is written twice: for the browser, and for the report that runs no script."""

from importlib.resources import files

from annotation.publishing.direction import main_direction

CASES = {
    "iPhone 15 هو هاتف ذكي من شركة Apple": "rtl",
    "Galaxy S24 Ultra טלפון": "rtl",
    "https://example.com/a/b/c هاتف": "rtl",
    "שלום is the word for peace": "ltr",
    "سلام 是和平的意思": "ltr",
    "١٢٣ desk lamp": "ltr",
    "desk lamp " * 600 + "هاتف ذكي " * 700: "rtl",
    "123": "ltr",
    "": "ltr",
}


def test_the_desk_and_the_report_give_a_text_the_same_direction(browser):
    script = files("annotation.web.desk").joinpath("direction.js").read_text(encoding="utf-8")
    with browser.new_context() as context:
        in_browser = context.new_page().evaluate(
            f"(texts) => {{ {script}; return texts.map((text) => mainDirection(text)); }}", list(CASES)
        )
    assert in_browser == list(map(main_direction, CASES)) == list(CASES.values())

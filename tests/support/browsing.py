"""Reads the report's visible page."""


def text(page, selector):
    return " ".join(page.locator(f"main:visible {selector}").first.inner_text().split())


def status(page):
    return text(page, "[role=status]")


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")

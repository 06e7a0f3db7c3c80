"""Reports, as headless Chromium shows them."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from sea_tui.api.analyses import write_report
from tests.support.showcase import showcase


@pytest.fixture(scope="module")
def window():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
        browser.close()


@pytest.fixture
def visit(window):
    """Opens an address. Any request but for a file, and any error, fails the test."""
    faults = []

    def visit(address):
        page, file = window.new_page(), address.partition("#")[0]
        page.on("request", lambda sent: sent.url.startswith(file) or faults.append(sent.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address)
        return page

    yield visit
    for page in window.pages:
        page.close()
    assert not faults


@pytest.fixture
def view(visit, tmp_path):
    """Opens the report of some scripted runs."""

    def view(*scripts):
        folders = [each.run.folder for each in scripts]
        return visit(write_report(folders, tmp_path / "report.html").as_uri())

    return view


@pytest.fixture(scope="session")
def showcase_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("showcase")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEA_HOME", str(folder / "home"))
        runs = [each.run for each in showcase(folder)]
        written = write_report([each.folder for each in runs], folder / "report.html")
    for run in runs:
        run.close()
    return written


@pytest.fixture
def shown(visit, showcase_report):
    """Opens the showcase's report. Its pages are audit, tuned, book, free, survey and open."""
    return lambda anchor="run0": visit(f"{showcase_report.as_uri()}#{anchor}")

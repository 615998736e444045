"""Reading the gallery's page in tests."""

import re

from playwright.sync_api import expect

from harness import eventually


def tiles(page):
    return page.locator(".tile > a")


def names(page):
    return page.locator(".tile .name").all_text_contents()


def expect_first(page, pattern):
    expect(page.locator(".tile .name").first).to_have_text(re.compile(pattern))


def expect_names(page, wanted):
    """The grid starts with these."""
    eventually(lambda: names(page)[: len(wanted)] == wanted, 30)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()

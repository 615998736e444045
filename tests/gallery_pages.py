"""Reading the gallery's page in tests."""

import os
import re

from playwright.sync_api import expect

from harness import eventually

CONTROL_PICTURES = {code: 0x2400 + code for code in range(0x20)}


def tiles(page):
    return page.locator(".tile > a")


def names(page):
    return page.locator(".tile .name").all_text_contents()


def expect_first(page, pattern):
    expect(page.locator(".tile .name").first).to_have_text(re.compile(pattern))


def expect_names(page, wanted):
    """The grid starts with these, their odd bytes shown as marks."""
    shown = [os.fsencode(n).decode(errors="replace").translate(CONTROL_PICTURES) for n in wanted]
    eventually(lambda: names(page)[: len(shown)] == shown, 30)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()

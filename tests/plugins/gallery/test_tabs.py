"""Which earlier tabs close when a click on the desktop opens another."""

from gallery_pages import expect_first


def test_a_click_closes_only_an_earlier_clicks_tab_that_holds_no_work(library, page):
    def opened(colour, mark="#desktop"):
        tab = page.context.new_page()
        tab.goto(library.address("search", colour) + mark)
        # As from the desktop, the page is the first in the tab's history.
        tab.context.new_cdp_session(tab).send("Page.resetNavigationHistory")
        expect_first(tab, f"^{colour}")
        return tab

    commands, worked_in = opened("teal", mark=""), opened("blue")
    worked_in.get_by_role("link", name="Library").click()
    # Otherwise it would be the browser that keeps this tab open.
    page.context.new_cdp_session(worked_in).send("Page.resetNavigationHistory")
    stale = opened("orange")
    with stale.expect_event("close"):
        latest = opened("teal")
    latest.wait_for_url(lambda address: "#" not in address)
    assert not any(tab.is_closed() for tab in (commands, worked_in, latest))

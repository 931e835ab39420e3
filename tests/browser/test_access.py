import pytest
from playwright.sync_api import expect

from tests.browser.playground import Playground, accessibility_faults, address_of
from tests.servers import until


@pytest.mark.parametrize(("width", "height", "scheme"), [(1366, 768, "light"), (390, 844, "dark")])
def test_axe_finds_nothing(new_page, server, width, height, scheme):
    playground = Playground(new_page(width, height, color_scheme=scheme), server)
    playground.open("hidden=4:step,2:tanh&data.kind=spiral&epoch=5")
    for button in ("Output neuron", "More"):
        playground.press(button)
        assert accessibility_faults(playground.page) == []
        playground.page.keyboard.press("Escape")


def test_a_laptop_shows_everything_without_scrolling(playground):
    page = playground.open().page
    for part in (".playbar", ".inputs", ".network", ".output", ".curves"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 768
    assert page.locator("#boundary").bounding_box()["width"] >= 380 + 45  # the axes' labels


def test_a_phone_starts_with_the_play_bar_and_the_boundary(new_page, server):
    playground = Playground(new_page(390, 844, has_touch=True, is_mobile=True), server)
    page = playground.open("hidden=" + ",".join(["8:tanh"] * 8)).page
    expect(page.locator("#play")).to_be_in_viewport(ratio=1)
    expect(page.locator("#boundary")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Step", exact=True).tap()
    expect(playground.counter).to_have_text("1")


def test_a_phone_shows_the_plot_while_a_weight_is_edited(new_page, server):
    page = Playground(new_page(390, 844, has_touch=True, is_mobile=True), server).open().page
    neuron = page.get_by_role("button", name="Layer 2, neuron 1")
    neuron.tap()
    editor, plot = page.locator("#weight-editor"), page.locator("#boundary")
    for part in (editor, plot):
        expect(part).to_be_in_viewport(ratio=1)
    assert editor.bounding_box()["y"] > plot.bounding_box()["y"] + plot.bounding_box()["height"]
    editor.get_by_role("button", name="Close").tap()
    expect(neuron).to_be_in_viewport(ratio=1)


def test_space_plays_after_a_click_and_presses_a_button_that_was_tabbed_to(playground):
    page = playground.open().page
    playground.press("Add layer")
    expect(page.locator(".unit")).to_have_count(11)
    page.keyboard.press("Space")
    until(lambda: playground.epoch > 2)
    expect(page.locator(".unit")).to_have_count(11)
    for key in ("Tab", "Shift+Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".unit")).to_have_count(13)


def test_the_keyboard_alone_builds_edits_and_trains(playground):
    page = playground.open().page

    def tab_to(name):
        def arrived():
            page.keyboard.press("Tab")
            return page.get_by_role("button", name=name).evaluate("it => it.matches(':focus')")

        until(arrived)

    page.keyboard.press("s")
    expect(playground.counter).to_have_text("1")
    page.keyboard.press("Space")
    until(lambda: playground.epoch > 2)
    page.keyboard.press("r")
    expect(playground.counter).to_have_text("0")
    tab_to("Add layer")
    expect(page.locator("#tooltip")).to_contain_text("Add a hidden layer")
    page.keyboard.press("Enter")
    expect(page.locator(".unit")).to_have_count(11)
    tab_to("Layer 1, neuron 1")
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#plot-subject")).to_contain_text("Layer 2, neuron 2")
    page.keyboard.press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("-2.5")
    page.keyboard.press("Escape")
    assert playground.settled().weights()[1]["w"][1][0] == -2.5
    expect(page.get_by_role("button", name="Layer 2, neuron 2")).to_be_focused()


def test_every_control_has_help(playground):
    playground.open("hidden=4:step&data.kind=spiral").press("Output neuron")
    controls = playground.page.locator("body :is(button, input, select)")
    assert controls.count() > 50
    unexplained = controls.and_(playground.page.locator(":not([title], [aria-describedby])"))
    assert unexplained.evaluate_all("all => all.map(it => it.outerHTML)") == []


@pytest.mark.parametrize(("path", "sign"), [("/", ".unit"), ("/docs", ".opblock")])
def test_pages_need_no_other_host(new_page, server, path, sign):
    page, addresses = new_page(), []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(address_of(server) + path)
    expect(page.locator(sign).first).to_be_visible()
    assert [each for each in addresses if not each.startswith((address_of(server), "data:"))] == []

import pytest
from playwright.sync_api import expect

from tests.browser.playground import Playground, accessibility_faults
from tests.servers import until

TABS = ["Trace", "Truth table", "Matrices", "Activations", "Gradients", "Loss map"]
TABS += ["Hidden space", "Softmax"]


def inspect(playground, tab):
    card = playground.page.locator("#inspector")
    if card.is_hidden():
        playground.press("See the maths")
    playground.press(tab)
    expect(card).to_have_attribute("aria-busy", "false")
    return card


def test_closed_inspectors_cost_nothing(playground):
    asked = []
    playground.page.on("request", lambda request: asked.append(request.url))
    playground.open().train_past(2)
    assert [url for url in asked if "inspect" in url] == []
    inspect(playground, "Gradients").get_by_role("button", name="Close").click()
    asked.clear()
    playground.train_past(playground.epoch + 3)
    assert [url for url in asked if "inspect" in url] == []


def test_each_one_follows_the_training_beside_the_diagram_and_the_plot(playground):
    page = playground.open("data.kind=blobs&data.classes=3").page
    for tab in TABS:
        body = inspect(playground, tab).locator(".inspector-body")
        if tab == "Trace":
            playground.press("Next")
            expect(body).to_contain_text("Weighted sum")

        def shown(body=body):
            return body.evaluate(
                "it => it.innerText + it.querySelector('.figure canvas')?.toDataURL()"
            )

        before = shown()
        playground.press("Step")
        until(lambda before=before, shown=shown: shown() != before)
        expect(page.locator("#inspector .fault")).to_be_empty()
        unexplained = page.locator("#inspector :is(button, input, select):not([title])")
        expect(unexplained).to_have_count(0)
    for part in ("#inspector", "#diagram", "#plot"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert accessibility_faults(page) == []


@pytest.mark.parametrize(
    "link",
    [
        "optimizer=sgd&l2=0.01&l1=0.001&hidden=3:relu,2:step",
        "optimizer=momentum&data.kind=blobs&data.classes=3&loss=squared_error&hidden=2:linear",
        "data.kind=peaks&hidden=2:sigmoid",
    ],
)
def test_a_trace_is_stepped_to_its_end_and_applied(playground, link):
    card = inspect(playground.open(link), "Trace")
    before = playground.weights()
    card.get_by_label("Neuron", exact=True).select_option("2")
    stages = 2 * len(before) + 3
    for stage in range(2, stages + 1):
        playground.press("Next")
        expect(card.locator("h3")).to_contain_text(f"{stage} of {stages}")
        assert not any(word in card.inner_text() for word in ("NaN", "undefined"))
    playground.press("Apply the step")
    expect(card).to_contain_text("Applied.")
    assert playground.settled().weights() != before


def test_the_line_moves_by_pointer_and_by_keyboard(playground):
    weights = '[{"w":[[1,0]],"b":[0]}]'
    page = playground.open(f"data.kind=gauss&hidden=&weights={weights}").page
    inspect(playground, "Truth table")
    line, plot = page.get_by_role("button", name="The neuron's line"), page.locator("#plot")
    line.hover()
    page.mouse.down()
    box = plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.85, box["y"] + box["height"] * 0.45, steps=5)
    page.mouse.up()
    until(lambda: playground.sides((2.5, 0), (5.5, 0)) == [0, 1])
    assert playground.weights()[0]["w"][0] == pytest.approx([1, 0], abs=0.01)
    page.get_by_role("button", name="Handle 1 of the line").press("ArrowLeft")
    until(lambda: abs(playground.weights()[0]["w"][0][1]) > 0.02)


def test_the_matrices_and_the_diagram_point_at_each_other(playground):
    card = inspect(playground.open(), "Matrices")
    playground.page.get_by_role("button", name="Layer 2, neuron 2").hover()
    (_, row), (_, bias) = (playground.weights()[1][part] for part in "wb")
    expect(card.locator(".marked")).to_have_text(
        [f"{value:.2f}".replace("-", "−") for value in (bias, *row)]
    )
    card.locator("h2").hover()
    plain = playground.picture("#diagram canvas")
    card.locator("td").nth(4).hover()
    expect(card).to_contain_text("Layer 1, row 2, column 1")
    assert playground.picture("#diagram canvas") != plain


def test_a_wide_truth_table_keeps_the_answer_in_sight(playground):
    card = inspect(playground.open("hidden=8,8"), "Truth table")
    for head in card.locator("th").all()[-2:]:
        expect(head).to_be_in_viewport(ratio=0.95)


def test_a_phone_keeps_the_tabs_under_the_finger(new_page, server):
    playground = Playground(new_page(390, 844, has_touch=True, is_mobile=True), server).open()
    card = inspect(playground, "Trace")
    card.evaluate("it => scrollBy(0, it.getBoundingClientRect().top - 300)")
    for tab in TABS:
        assert inspect(playground, tab).bounding_box()["y"] == pytest.approx(300, abs=2)


def test_logits_can_be_moved(playground):
    card = inspect(playground.open("data.kind=blobs&data.classes=3"), "Softmax")
    card.get_by_label("Point").fill("2")
    expect(card).to_contain_text("True class: Class 1")
    for label, logit in enumerate(["0.1", "1", "0.1"]):
        card.get_by_role("spinbutton", name=f"Logit of Class {label}").fill(logit)
    expect(card.locator(".probability")).to_have_text(["0.2242", "0.5515", "0.2242"])
    expect(card).to_contain_text("0.59506")

from playwright.sync_api import expect

from tests.servers import until

# With these weights the output is blue exactly where x1 > 0.
LINE = "hidden=&init=zeros&changes=0:0.0.0:1"


def test_editing_a_weight_redraws_plot_and_loss_at_once(playground):
    _, loss, _ = playground.open(LINE).screen()
    assert playground.sides((-3, 0), (1, 0), (3, 0)) == [0, 1, 1]
    playground.set_weight("Output neuron", "Bias", -2)
    assert playground.sides((-3, 0), (1, 0), (3, 0)) == [0, 0, 1]
    assert playground.screen()[1] != loss
    playground.set_weight("Output neuron", "From x₁", -1)
    assert playground.sides((-3, 0), (1, 0), (3, 0)) == [1, 0, 0]


def test_an_edge_shows_its_sign_and_value_and_opens_its_weight(playground):
    page = playground.open("data.kind=gate_not&hidden=&changes=0:0.0.0:-4").page
    left, right = (unit.bounding_box() for unit in page.locator(".unit").all())
    x, y = right["x"] - 30, left["y"] + left["height"] / 2
    red, _, blue, _ = page.locator("#diagram canvas").evaluate(
        """(canvas, [x, y]) => {
          const { left, top } = canvas.getBoundingClientRect();
          return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }""",
        [x, y],
    )
    assert red > blue + 100
    page.mouse.move(x, y)
    expect(page.locator("#tooltip")).to_have_text("x₁ → Output neuron: −4")
    page.mouse.click(x, y)
    expect(page.get_by_role("spinbutton", name="From x₁")).to_be_focused()


def test_soft_regions_fade_to_the_decision_line_and_hard_ones_do_not(playground):
    near, far, line = playground.open(LINE).pixels((0.5, 1), (5, 1), (0, 1))
    assert near != far
    assert max(line[:3]) < 160
    playground.page.get_by_label("Hard regions").check()
    near, far = playground.pixels((0.5, 1), (5, 1))
    assert near == far


def test_pointing_at_a_neuron_shows_it_large(playground):
    link = "hidden=1:tanh&init=zeros&changes=0:0.0.1:1,0:1.0.0:-1"
    page = playground.open(link).page
    assert playground.sides((0, 3), (0, -3)) == [0, 1]
    page.get_by_role("button", name="Layer 1, neuron 1").hover()
    assert playground.sides((0, 3), (0, -3)) == [1, 0]
    page.mouse.move(0, 0)
    assert playground.sides((0, 3), (0, -3)) == [0, 1]


def test_each_class_has_its_own_colour(playground):
    page = playground.open("data.kind=blobs&data.classes=4&hidden=&epoch=20&view.hard=true").page
    assert (
        len({tuple(pixel) for pixel in playground.pixels((3, 3), (3, -3), (-3, 3), (-3, -3))}) == 4
    )
    expect(page.locator("#legend")).to_contain_text("Class 3")


def test_one_input_gives_a_curve(playground):
    playground.open("data.kind=gate_not&hidden=&changes=0:0.0.0:-40,0:0.0.b:20")
    high_left, low_left, low_right = playground.pixels((0.1, 1), (0.1, 0), (0.9, 0))
    assert max(high_left[:3]) < 80 and max(low_right[:3]) < 80 < max(low_left[:3])  # noqa: PT018


def test_test_points_and_the_log_axis_can_be_switched(playground):
    page = playground.open("epoch=30").page
    for label, canvas in (("Test points", "#points"), ("Log", "#loss-curve canvas")):
        before = playground.picture(canvas)
        page.get_by_label(label, exact=True).click()
        until(lambda canvas=canvas, before=before: playground.picture(canvas) != before)


def test_every_weight_of_a_large_network_can_be_reached(playground):
    page = playground.open("hidden=128:relu,128:tanh&data.samples=20000").page
    expect(page.locator("#legend")).to_contain_text("A sample of 5,000")
    playground.set_weight("Layer 2, neuron 128", "From neuron 128", 7)
    assert playground.weights()[1]["w"][127][127] == 7


def test_a_refused_value_is_explained_and_put_back(playground):
    size = playground.open().page.get_by_label("Neurons in layer 1")
    size.fill("500")
    size.press("Enter")
    expect(playground.notices).to_contain_text("Neurons: enter a whole number from 1 to 128.")
    expect(size).to_have_value("4")


def test_step_networks_say_how_they_learn(playground):
    page = playground.open("hidden=4:step&output=step").page
    expect(page.locator(".rule")).to_contain_text("perceptron rule")
    page.get_by_label("True gradient").check()
    expect(page.locator(".rule")).to_contain_text("true slope is zero")
    before = playground.settled().weights()
    playground.train_past(2)
    assert playground.weights() == before

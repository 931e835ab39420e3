import numpy as np
import pytest

from tests.engine.reference import layers, outputs, run_of

BINARY, FOUR_CLASSES, REGRESSION = (
    {"kind": "xor"},
    {"kind": "blobs", "classes": 4},
    {"kind": "peaks"},
)
HEADS = [
    *((data, "sigmoid", "cross_entropy") for data in (BINARY, FOUR_CLASSES)),
    (FOUR_CLASSES, "softmax", "cross_entropy"),
    (FOUR_CLASSES, "softmax", "squared_error"),
    *(
        (data, output, "squared_error")
        for data in (BINARY, FOUR_CLASSES, REGRESSION)
        for output in ("sigmoid", "tanh", "linear")
    ),
]


def full_batch_run(data, **fields):
    # 150 rows are two whole chunks and a third that ends within a block.
    data = data | {"samples": 150, "test_share": 0}
    return run_of(
        data=data, optimizer="sgd", learning_rate=1, batch_size=1000, init="uniform", **fields
    )


def step_taken(run):
    before = run.network.parameters.copy()
    run.advance(1)
    return before - run.network.parameters


def numerical_gradient(run, penalty=lambda: 0):
    parameters = run.network.parameters
    slopes = np.empty_like(parameters)
    for index, value in enumerate(parameters.copy()):
        losses = []
        for nudge in (1e-6, -1e-6):
            parameters[index] = value + nudge
            losses.append(run.measure()[0] + penalty())
        parameters[index] = value
        slopes[index] = (losses[0] - losses[1]) / 2e-6
    return slopes


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize(("data", "output", "loss"), HEADS)
def test_gradient_matches_finite_differences(activation, data, output, loss):
    run = full_batch_run(data, hidden=layers(activation, 5, 3), output=output, loss=loss)
    expected = numerical_gradient(run)
    assert np.abs(expected).max() > 1e-3
    np.testing.assert_allclose(step_taken(run), expected, atol=1e-7)


@pytest.mark.parametrize("sizes", [(1, 7, 8), (9, 15, 16), (17, 24, 2), (25, 33, 1)])
def test_gradient_with_rows_that_end_anywhere_in_a_block(sizes):
    run = full_batch_run(FOUR_CLASSES, hidden=layers("tanh", *sizes))
    run.advance(1)  # what one step leaves in the working memory must not reach the next
    expected = numerical_gradient(run)
    np.testing.assert_allclose(step_taken(run), expected, atol=1e-7)


def test_gradient_with_mixed_layers_and_penalties_that_spare_the_biases():
    hidden = layers("relu", 9) + layers("sigmoid", 1) + layers("tanh", 6)
    run = full_batch_run(BINARY, hidden=hidden, l1=1e-4, l2=0.01)

    def penalty():
        return sum(1e-4 * np.abs(w).sum() + 0.005 * (w**2).sum() for w, _ in run.network.weights)

    expected, before = numerical_gradient(run, penalty), run.network.parameters.copy()
    stays_off_zero = np.sign(before - expected) == np.sign(before)
    assert stays_off_zero.mean() > 0.9
    np.testing.assert_allclose(step_taken(run)[stays_off_zero], expected[stays_off_zero], atol=1e-7)


@pytest.mark.parametrize(("data", "output", "loss"), HEADS)
def test_loss_and_accuracy_follow_their_definitions(data, output, loss):
    run = full_batch_run(data, output=output, loss=loss)
    answers, y = outputs(run.network, run.problem.rows.x), run.problem.rows.y
    if data is not REGRESSION:
        is_own = y == (np.arange(4) if data is FOUR_CLASSES else 1)
        y = np.where(is_own, 1.0, -1.0 if output == "tanh" else 0.0)
    if loss == "squared_error":
        each = 0.5 * (answers - y) ** 2
    else:
        each = -y * np.log(answers) - (output == "sigmoid") * (1 - y) * np.log(1 - answers)
    train_loss, _, accuracy, _ = run.measure()
    assert train_loss == pytest.approx(each.sum(axis=1).mean(), rel=1e-12)
    if data is REGRESSION:
        assert np.isnan(accuracy)
    else:
        threshold = 0 if output == "tanh" else 0.5
        labels = answers.argmax(axis=1) if data is FOUR_CLASSES else answers[:, 0] >= threshold
        assert accuracy == np.mean(labels == run.problem.rows.y[:, 0])

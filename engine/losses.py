"""What the output layer means: softmax, the predicted class, and each loss with its delta.

Every function looks at one block of eight samples.
"""

from engine.activations import LINEAR, SOFTMAX, slope
from engine.elementary import exp, log1p, maximum
from engine.jit import inlined
from engine.lanes import Lanes, spread, where
from engine.layout import Layer, Model, read, write

CROSS_ENTROPY, SQUARED_ERROR = range(2)


@inlined
def _largest_sum(model: Model, output: Layer, block: int) -> tuple[Lanes, Lanes]:
    """The largest output sum, and which output has it."""
    largest, which = read(model.sums, output.first_unit, block), spread(0.0)
    for k in range(1, output.size):
        z = read(model.sums, output.first_unit + k, block)
        which = where(z > largest, k, which)
        largest = maximum(largest, z)
    return largest, which


@inlined
def softmax(model: Model, output: Layer, block: int) -> None:
    largest, _ = _largest_sum(model, output, block)
    denominator = spread(0.0)
    for unit in range(output.first_unit, output.first_unit + output.size):
        power = exp(read(model.sums, unit, block) - largest)
        write(model.values, unit, block, power)
        denominator += power
    for unit in range(output.first_unit, output.first_unit + output.size):
        write(model.values, unit, block, read(model.values, unit, block) / denominator)


@inlined
def predicted_class(model: Model, output: Layer, block: int) -> Lanes:
    largest, which = _largest_sum(model, output, block)
    if output.size > 1:
        return which
    # Halfway between the two targets: a sum of 0, except that a linear output aims at 0 and 1.
    return largest >= (0.5 if output.activation == LINEAR else 0.0)


@inlined
def _error(model: Model, output: Layer, block: int, k: int) -> Lanes:
    return read(model.values, output.first_unit + k, block) - read(model.targets, k, block)


@inlined
def squared_error(model: Model, output: Layer, block: int) -> Lanes:
    loss = spread(0.0)
    for k in range(output.size):
        error = _error(model, output, block, k)
        loss += 0.5 * error * error
    return loss


@inlined
def squared_error_delta(model: Model, output: Layer, block: int, share: Lanes) -> None:
    expected_error = spread(0.0)  # under softmax every sum moves every output
    if output.activation == SOFTMAX:
        for k in range(output.size):
            a = read(model.values, output.first_unit + k, block)
            expected_error += a * _error(model, output, block, k)
    for k in range(output.size):
        unit = output.first_unit + k
        z, a = read(model.sums, unit, block), read(model.values, unit, block)
        factor = a if output.activation == SOFTMAX else slope(output.activation, z, a)
        delta = factor * (_error(model, output, block, k) - expected_error)
        write(model.deltas, unit, block, share * delta)


@inlined
def cross_entropy(model: Model, output: Layer, block: int) -> Lanes:
    """Worked out from the sums, so a confident mistake gives a large loss and not ln 0."""
    loss = spread(0.0)
    if output.activation == SOFTMAX:
        largest, which = _largest_sum(model, output, block)
        others = spread(0.0)
        for k in range(output.size):
            gap = largest - read(model.sums, output.first_unit + k, block)
            loss += gap * read(model.targets, k, block)
            others += where(which == k, 0.0, exp(-gap))
        return loss + log1p(others)
    for k in range(output.size):
        z, y = read(model.sums, output.first_unit + k, block), read(model.targets, k, block)
        loss += maximum(z, 0.0) - y * z + log1p(exp(-abs(z)))
    return loss


@inlined
def cross_entropy_delta(model: Model, output: Layer, block: int, share: Lanes) -> None:
    for k in range(output.size):
        write(model.deltas, output.first_unit + k, block, share * _error(model, output, block, k))

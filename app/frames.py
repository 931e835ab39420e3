"""The wire format: the `start`, `frame` and `end` events. docs/api.md describes it."""

import base64
from enum import Enum, auto
from typing import Any, TypeAlias, cast

import numpy as np
import orjson
from isal import isal_zlib

from app.i18n import gettext
from engine.arrays import Floats, Singles
from engine.boundary import GRID_SIDE, Painter, Planes, can_be_drawn
from engine.epochs import METRICS
from engine.network import Network, Weights, split_by_layer
from engine.training import DIVERGED, Run

Json: TypeAlias = dict[str, Any]


def encode(data: object) -> bytes:
    """JSON, in which arrays become lists and NaN becomes null."""
    return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY)


def event(name: str, data: Json) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), encode(data))


def grid(planes: Planes, is_hurried: bool = False) -> Json:
    """Hurried packing takes a third of the time, for a third more bytes."""
    levels = planes.levels
    # Neighbouring rows are nearly equal, so their differences are long runs of zeros.
    differences = levels.copy()
    differences[:, 1:] -= levels[:, :-1]
    packed = isal_zlib.compress(differences.data, 0 if is_hurried else 1)  # zlib's format
    return {
        "width": differences.shape[2],
        "height": differences.shape[1],
        "ranges": planes.ranges,
        "data": base64.b64encode(packed).decode(),
    }


@np.errstate(over="raise")
def _copy_for_display(numbers: Floats, copy: Singles) -> bool:
    """Seven digits take half the bytes of seventeen. False if a number is too large for that."""
    try:
        copy[...] = numbers
    except FloatingPointError:
        return False
    return True


def weights(layers: list[Weights]) -> list[Json]:
    return [{"w": layer.w, "b": layer.b} for layer in layers]


def start(
    run: Run, most_points: int | None = None, neurons: bool = False, rounded: bool = False
) -> Json:
    problem, network, rows = run.problem, run.network, run.problem.rows
    count = len(rows.x)
    shown = np.arange(count)
    if most_points is not None and most_points < count:
        shown = np.sort(np.random.default_rng(0).choice(count, most_points, replace=False))
    is_test = np.zeros(count, bool)
    is_test[problem.test_rows] = True
    y = rows.y[shown, 0].astype(np.int64) if rows.classes else rows.y[shown]
    x = rows.x[shown]
    if rounded and not run.setup.data.is_own:  # built-in sets span about ten
        x, y = x.round(3), y.round(3)
    data = {
        "points": {"row": shown, "x": x, "y": y, "is_test": is_test[shown]},
        "split": {"train": len(problem.train_rows), "test": len(problem.test_rows)},
        "left_out": rows.left_out,
        "classes": rows.classes,
        "columns": rows.column_names,
        "target": rows.target_name,
        "bounds": problem.bounds,
        "target_bounds": None if rows.classes else problem.target_bounds,
        "features": [feature.name for feature in problem.features],
        "sizes": network.sizes,
        "activations": network.activations,
        "loss": run.setup.resolved_loss,
    }
    if neurons:
        data["feature_grids"] = grid(Painter(network).features()) if can_be_drawn(problem) else None
    return data


class Detail(Enum):
    EXACT = auto()
    COARSE = auto()  # fewer levels, which pack smaller
    DRAFT = auto()  # also half as wide and high, for a quarter of the work
    HURRIED = auto()  # a draft that spares the server's time, and not the viewer's bytes


class Camera:
    """Takes frames of a network. A frame shares the network's arrays: encode it before training."""

    def __init__(
        self,
        network: Network,
        *,
        neurons: bool = False,
        focus: int | None = None,
        rounded: bool = False,
    ) -> None:
        self._network = network
        is_drawn = can_be_drawn(network.problem)
        self._painter = Painter(network) if is_drawn else None
        self._draft_painter = Painter(network, GRID_SIDE // 2) if is_drawn else None
        self._neurons, self._focus, self._rounded = neurons, focus, rounded
        self._short_parameters = np.empty(network.parameter_count, np.float32)
        short_layers = split_by_layer(cast(Floats, self._short_parameters), network.sizes)
        self._short_weights = weights(short_layers)

    def frame(self, epoch: int, metrics: Floats, detail: Detail = Detail.EXACT) -> Json:
        """`metrics` has a row for each epoch since the last frame."""
        data, network = self.picture(epoch, metrics, detail), self._network
        is_short = self._rounded and _copy_for_display(network.parameters, self._short_parameters)
        data["weights"] = self._short_weights if is_short else weights(network.weights)
        if self._neurons:
            painter, step = self._painter, 1 if detail is Detail.EXACT else 15
            is_hurried = detail is Detail.HURRIED
            data["neurons"] = painter and grid(painter.hidden_neurons(step), is_hurried)
        return data

    def picture(self, epoch: int, metrics: Floats, detail: Detail) -> Json:
        """The parts of a frame that do not grow with the network."""
        is_hurried = detail is Detail.HURRIED
        painter = self._draft_painter if is_hurried or detail is Detail.DRAFT else self._painter
        step = 1 if detail is Detail.EXACT else 3
        data = {
            "epoch": epoch,
            "grid": painter and grid(painter.output(step), is_hurried),
            "metrics": dict(zip(METRICS, self._columns(metrics), strict=True)),
        }
        if self._focus is not None:
            data["focus"] = painter and grid(painter.unit(self._focus))
        return data

    def _columns(self, metrics: Floats) -> Floats | Singles:
        short = np.empty(metrics.shape[::-1], np.float32)
        return short if self._rounded and _copy_for_display(metrics.T, short) else metrics.T.copy()


def end(run: Run) -> Json:
    data = {"reason": "done", "epoch": run.epoch, "checkpoint": run.checkpoint().model_dump()}
    if run.has_diverged:
        data |= {"reason": "diverged", "message": gettext(DIVERGED)}
    return data

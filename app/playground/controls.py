"""What the templates need to draw the controls for a setup."""

from dataclasses import dataclass
from typing import Any, get_args

from app.frames import Json
from app.i18n import gettext
from app.links.scene import Scene
from app.playground import labels
from app.playground.editing import chosen_features, declaration_of
from engine import features, limits
from engine.data import MANY_CLASS_KINDS
from engine.network import layer_sizes, parameter_count
from engine.problem import Problem
from engine.setup import Activation, Learning, Setup

MOST_POINTS_DRAWN = 5000


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    help: str
    value: Any
    options: list[tuple[Any, str]]


class Controls:
    def __init__(self, setup: Setup, problem: Problem) -> None:
        self.setup = setup
        self.sizes = layer_sizes(setup, problem)
        self.parameter_count = parameter_count(self.sizes)
        self.output = setup.resolved_output(problem.outputs)
        self.rows = problem.rows
        self.columns = len(problem.rows.column_names)
        self.data_name = labels.name_of_data(setup.data, problem.rows)
        self.chosen_features = chosen_features(problem)
        self.degree = next((name for name in setup.features or () if name in features.DEGREES), "")
        self.degrees = features.DEGREES
        self.has_class_choice = setup.data.kind in MANY_CLASS_KINDS
        self.activations: set[str] = {layer.activation for layer in setup.hidden}
        self.limits = limits

    def field(self, path: str) -> Control:
        return control_for(self.setup, path)

    @property
    def all_activations(self) -> Control:
        options = _choices(get_args(Activation))
        if len(self.activations) == 1:
            (value,) = self.activations
        else:
            options.insert(0, (value := "", gettext("Mixed") if self.activations else "–"))
        description = gettext("The curve that every hidden neuron applies to its weighted sum.")
        return Control("activation", gettext("Activation"), description, value, options)


def control_for(setup: Setup, path: str) -> Control:
    """The control for a field of the setup, with the label and help it is declared with."""
    declared, value = declaration_of(setup, path)
    assert declared
    if path in labels.NUMBERS:
        options = [(each, _number(path, each)) for each in sorted({*labels.NUMBERS[path], value})]
    else:
        options = _choices(get_args(declared.annotation))
    description = gettext(declared.description) if declared.description else ""
    return Control(path, gettext(declared.title or path), description, value, options)


def _choices(values: tuple[Any, ...]) -> list[tuple[Any, str]]:
    return [(each, gettext(labels.CHOICES[each])) for each in values if each in labels.CHOICES]


def _number(path: str, value: float) -> str:
    if path in ("data.noise", "data.test_share"):
        return f"{value * 100:.3g}%"
    if path == "batch_size" and value >= limits.MAX_ROWS:
        return gettext("All points")
    return f"{value:,g}"


def page_context(setup: Setup, problem: Problem, scene: Json | None = None) -> Json:
    """For playground/page.html and any page that extends it.

    The page opens on `setup` and the rest of `scene`; its address holds what differs from those.
    """
    opening = Scene(setup=setup).model_dump(mode="json")
    config = {
        "scene": opening | (scene or {}),
        "liveFields": list(Learning.model_fields),
        "maxEpochs": limits.MAX_EPOCHS,
        "maxPoints": MOST_POINTS_DRAWN,
    }
    return controls_context(setup, problem) | {"config": config}


def controls_context(setup: Setup, problem: Problem) -> Json:
    return {"controls": Controls(setup, problem), "labels": labels}

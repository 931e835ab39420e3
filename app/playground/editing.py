"""What using a control does to a setup. Settings that no longer fit give way to the new one."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from app.frames import Json
from app.i18n import gettext
from app.tables.examples import EXAMPLES
from engine import features
from engine.data import MANY_CLASS_KINDS, Data
from engine.errors import InputError
from engine.limits import MAX_NEURONS
from engine.network import layer_sizes
from engine.problem import Problem
from engine.setup import Setup


def edit(setup: Setup, problem: Problem, control: str, value: str) -> Setup:
    """`control` is a field's dotted path or an action's name. Validation converts `value`."""
    draft = setup.model_dump()
    if control == "feature":
        _toggle_feature(draft, chosen_features(problem), value)
    elif control == "degree":
        _set_degree(draft, value)
    elif control in _ACTIONS:
        _ACTIONS[control](draft, value)
    else:
        holder, key = _locate(draft, control)
        holder[key] = None if value == "null" else value
    if control in ("init", "seed", "new_seed"):
        draft["weights"] = None
    if control == "output" and value not in ("auto", "sigmoid", "softmax"):
        draft["loss"] = "auto"
    try:
        return Setup.model_validate(draft)
    except ValidationError as error:
        if any(".".join(map(str, fault["loc"])) == control for fault in error.errors()):
            _refuse_if_whole_number(setup, control)
        raise


def without_misfit_weights(setup: Setup, problem: Problem) -> Setup:
    """Starting weights last as long as the network keeps its shape."""
    try:
        layer_sizes(setup, problem)
    except InputError:
        return setup.model_copy(update={"weights": None})
    return setup


def chosen_features(problem: Problem) -> list[str]:
    """The named features that the network has now, however the setup asks for them."""
    present = {feature.name for feature in problem.features}
    return [name for name in features.NAMED if name in present]


def declaration_of(setup: Setup, path: str) -> tuple[FieldInfo | None, Any]:
    """A field's declaration and value. An item of a list has no declaration."""
    value: Any = setup
    for part in path.split("."):
        declared = getattr(type(value), "model_fields", {}).get(part)
        value = value[int(part)] if part.isdecimal() else getattr(value, part)
    return declared, value


def _refuse_if_whole_number(setup: Setup, path: str) -> None:
    """People type these, so the refusal names the field as the page does."""
    declared, _ = declaration_of(setup, path)
    if declared and declared.annotation is int:
        schema = TypeAdapter[int](Annotated[int, *declared.metadata]).json_schema()
        raise InputError(
            "",
            "%(name)s: enter a whole number from %(least)s to %(most)s.",
            name=gettext(declared.title or path),
            least=f"{schema['minimum']:,}",
            most=f"{schema['maximum']:,}",
        )


def _locate(draft: Json, path: str) -> tuple[Any, Any]:
    holder: Any = draft
    try:
        *parents, last = (int(part) if part.isdecimal() else part for part in path.split("."))
        for part in parents:
            holder = holder[part]
        holder[last]
    except (LookupError, TypeError, ValueError):
        raise InputError(path, "There is no such control.") from None
    return holder, last


def _toggle_feature(draft: Json, chosen: list[str], name: str) -> None:
    features.check_feature(name)
    draft["features"] = [each for each in features.NAMED if (each in chosen) != (each == name)]
    if not draft["features"]:
        raise InputError("", "The network needs at least one feature.")


def _set_degree(draft: Json, name: str) -> None:
    def is_high(feature: str) -> bool:
        return features.DEGREES.get(feature, 0) > 2

    # High powers of coordinates up to 6 would saturate every neuron at once.
    if is_high(name) and draft["standardize"] is None:
        draft["standardize"] = True
    elif not is_high(name) and draft["standardize"] and any(map(is_high, draft["features"] or [])):
        draft["standardize"] = None
    draft["features"] = [name] if name else None


def _choose_dataset(draft: Json, kind: str) -> None:
    old = Data.model_validate(draft["data"])
    if example := EXAMPLES.get(kind):
        chosen = {"id": kind, "columns": example.columns, "label": example.label}
        return _replace_data(draft, {"kind": "table", "task": "classification"} | chosen)
    classes = old.classes if kind in MANY_CLASS_KINDS else 2
    if kind == "blobs" and classes == 2:
        classes = 4  # two blobs would look like `gauss`
    fields = {"kind": kind, "classes": classes, "samples": max(old.samples, classes)}
    return _replace_data(draft, fields)


def _set_data(draft: Json, text: str) -> None:
    _replace_data(draft, Data.model_validate_json(text).model_dump(exclude_unset=True))


def _replace_data(draft: Json, fields: Json) -> None:
    old = Data.model_validate(draft["data"])
    draft["data"] = old.model_dump(include={"samples", "noise", "test_share"}) | fields
    new = Data.model_validate(draft["data"])
    if old.is_regression != new.is_regression:
        draft["output"] = draft["loss"] = "auto"
    if new.is_own and not draft["standardize"]:
        draft["standardize"] = None
    columns = 1 if new.kind == "gate_not" else len(new.columns) if new.columns else 2
    if columns > 2:  # named features would leave the other columns out
        draft["features"] = None
    elif columns == 1 and draft["features"]:
        draft["features"] = [name for name in draft["features"] if "x2" not in name] or None


def _add_layer(draft: Json, _: str) -> None:
    hidden = draft["hidden"]
    hidden.append(hidden[-1] if hidden else {})


def _remove_layer(draft: Json, index: str) -> None:
    hidden, position = _locate(draft, f"hidden.{index}")
    del hidden[position]


def _resize_by(amount: int) -> Callable[[Json, str], None]:
    def resize(draft: Json, index: str) -> None:
        layer, _ = _locate(draft, f"hidden.{index}.size")
        layer["size"] = min(max(layer["size"] + amount, 1), MAX_NEURONS)

    return resize


def _set_all_activations(draft: Json, activation: str) -> None:
    for layer in draft["hidden"]:
        layer["activation"] = activation


def _next_seed(draft: Json, _: str) -> None:
    draft["seed"] += 1


_ACTIONS: dict[str, Callable[[Json, str], None]] = {
    "data": _set_data,
    "data.kind": _choose_dataset,
    "add_layer": _add_layer,
    "remove_layer": _remove_layer,
    "add_neuron": _resize_by(1),
    "remove_neuron": _resize_by(-1),
    "activation": _set_all_activations,
    "new_seed": _next_seed,
}

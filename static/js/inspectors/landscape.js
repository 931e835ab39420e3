// The loss over two weights as a contour map, with the path that training took.
import { readable, subscript } from "../format.js";
import { _ } from "../i18n.js";
import { outline } from "../playground/contours.js";
import { unitName } from "../playground/units.js";
import { colour } from "../theme.js";
import { weightNames } from "../weights/rows.js";
import { earlierCheckpoints } from "./ask.js";
import { axesFor, dot, figure, strokeLine } from "./figure.js";
import { caption, chooser, toolbar } from "./widgets.js";

/** @import {Start} from "../playground/types.js" */
/** @import {Context, View} from "./panel.js" */

/**
 * Two lists that choose one parameter: a neuron, and one of its weights.
 * @param {Start} start
 * @param {string} label
 * @param {number} first which of the first neuron's weights to start with
 * @param {() => void} onChange
 */
function parameterChooser(start, label, first, onChange) {
  const units = start.sizes
    .slice(1)
    .flatMap((size, layer) => Array.from({ length: size }, (_each, neuron) => ({ layer, neuron })));
  const names = units.map(({ layer, neuron }) =>
    unitName(start, { column: layer + 1, index: neuron }),
  );
  const unit = chooser(label, _("The neuron whose weight goes on this axis."), names, () => {
    listWeights(0);
    onChange();
  });
  const weight = chooser(
    _("Weight"),
    _("Which of its weights goes on this axis."),
    ["", ""],
    onChange,
  );
  const listWeights = (/** @type {number} */ chosen) => {
    const { layer } = units[unit.select.selectedIndex];
    weight.select.replaceChildren(...weightNames(start, layer).map((name) => new Option(name)));
    weight.select.selectedIndex = chosen;
  };
  listWeights(first);
  const row = toolbar(unit.field, weight.field);
  row.hidden = units.length === 1 && start.sizes[0] === 1;
  if (units.length === 1) weight.field.firstElementChild?.replaceChildren(label);
  const value = () => {
    const { selectedIndex, length } = weight.select;
    return {
      ...units[unit.select.selectedIndex],
      input: selectedIndex < length - 1 ? selectedIndex : null,
    };
  };
  const symbol = () => {
    const { input } = value();
    return input === null ? "b" : `w${weight.select.length > 2 ? subscript(input + 1) : ""}`;
  };
  return { row, value, symbol };
}

/**
 * @param {Context} context
 * @returns {View}
 */
export function create({ start, options, signal, refresh }) {
  const across = parameterChooser(start, _("Across"), 0, refresh);
  const up = parameterChooser(start, _("Up"), 1, refresh);
  const label = _("Lines of equal loss over two weights, and their path");
  const chart = figure(
    label,
    signal,
    (context, { bounds, losses, levels, path }, width, height) => {
      const axes = axesFor(
        start,
        { bounds, columns: [across.symbol(), up.symbol()] },
        width,
        height,
      );
      const cells = losses.flat();
      axes.draw(context);
      context.save();
      axes.clip(context);
      for (const level of levels) {
        const above = Float32Array.from(cells, (loss) =>
          loss === null ? 1 : (loss - level) / level,
        );
        const { area, line } = outline(above, losses.length, axes.box);
        Object.assign(context, {
          fillStyle: colour("accent", 0.055),
          strokeStyle: colour("accent", 0.4),
          lineWidth: 1,
        });
        context.fill(area);
        context.stroke(line);
      }
      strokeLine(context, axes, path, colour("ink"), 1.5);
      for (const point of path) dot(context, axes, point, 2.2, colour("ink"));
      dot(context, axes, path.at(-1), 7, colour("card"));
      dot(context, axes, path.at(-1), 5, colour("negative"));
      context.restore();
    },
  );
  const note = caption();
  const isWhole = start.sizes.length === 2 && start.sizes[0] * start.sizes[1] === 1;
  return {
    parts: [across.row, up.row, chart.holder, note],
    question: () => ({
      across: across.value(),
      up: up.value(),
      bounds: options.bounds,
      earlier: earlierCheckpoints(),
    }),
    show(answer) {
      const sentences = [
        _("Stronger colour is higher. At the orange dot the loss is %(loss)s.", {
          loss: readable(answer.loss),
        }),
        isWhole
          ? ""
          : _(
              "The map holds every other weight as it is now, though they moved along the path too.",
            ),
        answer.rows < start.split.train
          ? _("It uses a sample of %(count)s points.", { count: answer.rows })
          : "",
      ];
      note.textContent = sentences.join(" ");
      chart.show(answer);
    },
  };
}

// A slider and a box for each of one neuron's weights, and for its bias.
import { element } from "../dom.js";
import { _ } from "../i18n.js";
import { parameterName } from "../playground/scene.js";
import { unitName } from "../playground/units.js";

/** @import {Player} from "../playground/player.js" */
/** @import {Start} from "../playground/types.js" */
/** @import {Unit} from "../playground/units.js" */

const SLIDER_REACH = 5;

/**
 * What a neuron's weights are called, and then its bias.
 * @param {Start} start
 * @param {number} layer
 */
export function weightNames(start, layer) {
  const sources = Array.from({ length: start.sizes[layer] }, (_each, index) =>
    layer ? _("neuron %(number)s", { number: index + 1 }) : unitName(start, { column: 0, index }),
  );
  return [...sources.map((name) => _("From %(name)s", { name })), _("Bias")];
}

export class WeightRows {
  /** @type {{input: number | null, slider: HTMLInputElement, box: HTMLInputElement}[]} */
  rows = [];
  /** @type {HTMLInputElement | null} the field being typed in or dragged, which frames leave alone */
  held = null;
  #player;
  #prefix;

  /**
   * @param {Player} player
   * @param {Unit} unit
   * @param {string[]} labels for each weight, and then for the bias
   * @param {string} prefix of the boxes' ids
   */
  constructor(player, unit, labels, prefix) {
    this.#player = player;
    this.#prefix = prefix;
    this.unit = unit;
    this.elements = labels.flatMap((label, at) =>
      this.#row(at < labels.length - 1 ? at : null, label),
    );
    this.showValues();
  }

  /**
   * @param {number | null} input
   * @param {string} label
   */
  #row(input, label) {
    const { unit } = this;
    const parameter = { layer: unit.column - 1, neuron: unit.index, input };
    const id = `${this.#prefix}-${parameterName(parameter)}`;
    const title =
      input === null
        ? _("The number that the neuron adds to its sum, whatever its inputs are.")
        : _("The number that this input is multiplied by.");
    const box = element("input", { type: "number", step: "any", id, title });
    const slider = element("input", {
      type: "range",
      step: 0.05,
      title,
      "aria-label": _("Slider: %(label)s", { label }),
    });
    for (const field of [box, slider]) {
      for (const type of ["pointerdown", "select", "keydown"]) {
        field.addEventListener(type, () => {
          this.held = field;
        });
      }
      field.addEventListener("input", () => {
        this.held = field;
        const value = field.valueAsNumber;
        if (Number.isFinite(value)) this.#player.editWeights([{ ...parameter, value }], id);
      });
      for (const type of ["change", "blur"]) {
        field.addEventListener(type, () => {
          this.held = null;
          if (box.value === "") this.showValues();
        });
      }
    }
    this.rows.push({ input, slider, box });
    return [element("label", { for: id }, label), slider, box];
  }

  showValues() {
    const { unit } = this;
    const layer = this.#player.frame?.weights[unit.column - 1];
    if (!layer) return;
    for (const { input, slider, box } of this.rows) {
      const value = input === null ? layer.b[unit.index] : layer.w[unit.index][input];
      if (box !== this.held) box.value = String(Number(value.toPrecision(5)));
      slider.classList.toggle("negative", value < 0);
      if (slider === this.held) continue;
      const reach = Math.max(
        SLIDER_REACH,
        Math.ceil(Math.abs(value) / SLIDER_REACH) * SLIDER_REACH,
      );
      Object.assign(slider, { min: -reach, max: reach, value });
    }
  }
}

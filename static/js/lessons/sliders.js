// Every weight of a small network, as sliders under its diagram.
import { byId, element } from "../dom.js";
import { subscript } from "../format.js";
import { _ } from "../i18n.js";
import { player } from "../playground/main.js";
import { unitName, unitsByColumn } from "../playground/units.js";
import { WeightRows } from "../weights/rows.js";

const holder = element("div", { class: "sliders", "data-control": "weights" });
/** @type {WeightRows[]} */
let neurons = [];

/** @param {number} inputs */
function labels(inputs) {
  const symbols = Array.from(
    { length: inputs },
    (_each, at) => `w${inputs > 1 ? subscript(at + 1) : ""}`,
  );
  return [...symbols.map((symbol) => _("Weight %(symbol)s", { symbol })), _("Bias b")];
}

function build() {
  const { start } = player;
  if (!start) return;
  const units = unitsByColumn(start.sizes).slice(1).flat();
  neurons = units.map(
    (unit) => new WeightRows(player, unit, labels(start.sizes[unit.column - 1]), "slider"),
  );
  const groups = neurons.map(({ unit, elements }) => {
    const name = element(
      "legend",
      units.length > 1 ? {} : { class: "unseen" },
      unitName(start, unit),
    );
    return element("fieldset", {}, name, element("div", { class: "weight-rows" }, ...elements));
  });
  holder.replaceChildren(...groups);
}

byId("weight-editor").before(holder);
player.on("start", build);
player.on("frame", () => {
  for (const neuron of neurons) neuron.showValues();
});
player.on("scene", ({ kind }) => {
  if (kind === "open") for (const neuron of neurons) neuron.held = null;
});
build();

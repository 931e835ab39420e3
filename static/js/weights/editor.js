// One neuron's weights and bias, to read and to change.
import { byId, placeBeside } from "../dom.js";
import { unitName } from "../playground/units.js";
import { WeightRows, weightNames } from "./rows.js";

/** @import {Player} from "../playground/player.js" */
/** @import {Unit} from "../playground/units.js" */

export class WeightEditor {
  /** @type {WeightRows | null} */
  #fields = null;
  #panel = byId("weight-editor");
  #player;
  /** @type {HTMLElement | null} the neuron to scroll back to */
  #away = null;

  /**
   * @param {Player} player
   * @param {() => void} onClose
   */
  constructor(player, onClose) {
    this.#player = player;
    player.on("start", () => this.#panel.togglePopover(false));
    player.on("frame", () => this.#fields?.showValues());
    player.on("scene", ({ kind }) => {
      if (kind === "open" && this.#fields) this.#fields.held = null;
    });
    this.#panel.addEventListener("beforetoggle", (event) => {
      if (/** @type {ToggleEvent} */ (event).newState === "open") return;
      this.#fields = null;
      onClose();
    });
    this.#panel
      .querySelector("button")
      ?.addEventListener("click", () => this.#away?.scrollIntoView({ block: "center" }));
  }

  get unit() {
    return this.#fields?.unit ?? null;
  }

  /**
   * @param {Unit} unit
   * @param {HTMLElement} button the panel opens beside it
   * @param {number} input the weight to start at
   */
  open(unit, button, input = 0) {
    const { start } = this.#player;
    if (!start || byId("weight-rows").hidden) return;
    this.#panel.togglePopover(false);
    this.#fields = new WeightRows(
      this.#player,
      unit,
      weightNames(start, unit.column - 1),
      "weight",
    );
    byId("weight-editor-title").textContent = unitName(start, unit);
    byId("weight-rows").replaceChildren(...this.#fields.elements);
    const { slider, box } = this.#fields.rows[input];
    button.focus(); // closing gives the focus back to whatever had it
    this.#panel.togglePopover(true);
    const isPhone = innerWidth <= 720 && byId("no-plot").hidden;
    if (isPhone) byId("plot").scrollIntoView(); // it is a screen away from the neurons there
    this.#away = isPhone ? button : null;
    const foot = new DOMRect(0, innerHeight, innerWidth);
    placeBeside(this.#panel, isPhone ? foot : button.getBoundingClientRect());
    (matchMedia("(pointer: coarse)").matches ? slider : box).focus(); // no keyboard over the plot
  }
}

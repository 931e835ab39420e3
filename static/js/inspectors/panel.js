// The card that holds one inspector at a time, and keeps it in step with the playground.
import { byId, element, sleep } from "../dom.js";
import { _ } from "../i18n.js";
import { oneAtATime } from "../parts.js";
import { controls, diagram, player } from "../playground/main.js";
import { ask } from "./ask.js";
import { button } from "./widgets.js";

/** @import {Start} from "../playground/types.js" */

/**
 * What an inspector is given. It lives until `signal`, and a new network gets a new one.
 * @typedef {object} Context
 * @property {Start} start
 * @property {Record<string, any>} options a lesson's choices
 * @property {AbortSignal} signal
 * @property {() => void} refresh ask the question again
 */

/**
 * @typedef {object} View
 * @property {Node[]} parts
 * @property {() => object} [question]
 * @property {(answer: any) => void} show
 */

/** @type {Record<string, [string, string]>} each module's name, label and help */
export const INSPECTORS = {
  trace: [_("Trace"), _("Follow one point forward and backward, with every number.")],
  truth: [_("Truth table"), _("What every neuron says for each row, and the perceptron rule.")],
  matrices: [_("Matrices"), _("Each layer's weights as a matrix.")],
  activations: [_("Activations"), _("A layer's curve and slope, and where its sums fall.")],
  gradients: [_("Gradients"), _("How large each layer's gradient is over time.")],
  landscape: [_("Loss map"), _("The loss over any two weights, and the path that they took.")],
  space: [_("Hidden space"), _("The points and the plane as a hidden layer sees them.")],
  softmax: [_("Softmax"), _("From logits to probabilities to the loss, for one point.")],
};
const REST_WHILE_PLAYING_MS = 120;

export class Panel {
  header = element("header");
  #card = byId("inspector");
  #body = element("div", { class: "inspector-body" });
  #fault = element("p", { class: "caption fault", role: "status" });
  /** @type {Map<string, HTMLElement>} */
  #tabs = new Map();
  /** @type {AbortController | null} */
  #life = null;
  #name;

  /**
   * @param {string[]} names
   * @param {Record<string, Record<string, any>>} options by name
   */
  constructor(names, options = {}) {
    this.options = options;
    this.#name = names[0];
    const isAlone = names.length === 1;
    for (const name of isAlone ? [] : names) {
      this.#tabs.set(
        name,
        button(...INSPECTORS[name], () => this.#turnTo(name)),
      );
    }
    const tabs = element("div", { class: "choices", role: "group" }, ...this.#tabs.values());
    this.header.append(element("h2", {}, isAlone ? INSPECTORS[names[0]][0] : _("The maths")));
    this.#card.append(this.header, tabs, this.#fault, this.#body);
    player.on("start", () => this.isOpen && this.open());
  }

  get isOpen() {
    return this.#life !== null;
  }

  get chosenTab() {
    return this.#tabs.get(this.#name);
  }

  async open(name = this.#name) {
    this.#clear();
    this.#life = new AbortController();
    const { signal } = this.#life;
    this.#name = name;
    this.#card.hidden = false;
    this.#card.ariaBusy = "true";
    this.#card.dataset.name = name;
    for (const [each, tab] of this.#tabs) tab.ariaPressed = String(each === name);
    const { create } = await import(`./${name}.js`);
    if (player.start && !signal.aborted) this.#follow(create, player.start, signal);
  }

  /**
   * On a phone some inspectors sit under the plot and others under the diagram, so the page follows.
   * @param {string} name
   */
  #turnTo(name) {
    const { top } = this.#card.getBoundingClientRect();
    const opening = this.open(name);
    scrollBy(0, this.#card.getBoundingClientRect().top - top);
    return opening;
  }

  close() {
    this.#clear();
    this.#card.hidden = true;
  }

  #clear() {
    this.#life?.abort();
    this.#life = null;
    this.#body.replaceChildren();
    this.#fault.textContent = "";
    Object.assign(diagram, { overlay: null, spotlight: null }).draw();
  }

  /**
   * @param {(context: Context) => View} create
   * @param {Start} start
   * @param {AbortSignal} signal
   */
  #follow(create, start, signal) {
    const update = oneAtATime(async () => {
      if (player.isBehind || signal.aborted) return; // a frame is on its way
      const outcome = await ask(this.#name, view.question?.() ?? {}, signal).catch((why) => why);
      if (signal.aborted) return;
      const hasFailed = outcome instanceof Error;
      this.#fault.textContent = hasFailed ? outcome.message : "";
      this.#body.classList.toggle("failed", hasFailed);
      if (!hasFailed) view.show(outcome);
      diagram.draw();
      this.#card.ariaBusy = "false";
      if (player.isPlaying) await sleep(REST_WHILE_PLAYING_MS);
    });
    const view = create({
      start,
      options: this.options[this.#name] ?? {},
      signal,
      refresh: update,
    });
    this.#body.append(...view.parts);
    controls.restrict();
    player.addEventListener("frame", update, { signal });
    update();
  }
}

// The network diagram: puts edges and tiles on one canvas, and answers the pointer.
import { byId, freshContext } from "../dom.js";
import { readable } from "../format.js";
import { _ } from "../i18n.js";
import { onRestyle } from "../theme.js";
import { hideTooltip, showTooltip } from "../tooltip.js";
import { layOutTiles } from "./diagram-layout.js";
import { drawEdges, edgeNear, edgesOf, hasRoomForNumbers, MOST_EDGES } from "./edges.js";
import { TilePainter } from "./tiles.js";
import { UnitButtons } from "./unit-buttons.js";
import { unitName } from "./units.js";

/** @import {Tile} from "./diagram-layout.js" */
/** @import {Edge} from "./edges.js" */
/** @import {Player} from "./player.js" */
/** @import {Plot} from "./plot.js" */

/**
 * A neuron, or with `input` one of its weights; null is its bias.
 * @typedef {{layer: number, neuron: number, input?: number | null}} Spot
 */

/** Sends `point`, with a Spot or null, as the user points at neurons and edges. */
export class Diagram extends EventTarget {
  /** @type {Spot | null} stands out while the user points at nothing */
  spotlight = null;
  /** @type {((context: CanvasRenderingContext2D) => void) | null} draws on top */
  overlay = null;
  /** @type {Tile[][]} */
  tiles = [];
  /** @type {Edge[]} */
  #edges = [];
  /** @type {Tile | null} */
  #pointedTile = null;
  /** @type {Edge | null} */
  #pointedEdge = null;
  #size = { width: 0, height: 0 };
  #canvas = /** @type {HTMLCanvasElement} */ (byId("diagram").firstElementChild);
  #painter = new TilePainter();
  #player;
  #buttons;
  /** @type {import("../weights/editor.js").WeightEditor | undefined} */
  #editor;

  /**
   * @param {Player} player
   * @param {Plot} plot
   */
  constructor(player, plot) {
    super();
    this.#player = player;
    const point = (/** @type {Tile | null} */ tile) => {
      this.#pointedTile = tile;
      plot.preview(this.#editor?.unit ? null : tile); // an edit's effect must stay in sight
      this.draw();
      this.#announce(tile?.column ? { layer: tile.column - 1, neuron: tile.index } : null);
    };
    this.#buttons = new UnitButtons(point, async (tile) => {
      (await this.#loadEditor()).open(tile, this.#buttons.buttonOf(tile));
      point(null);
    });
    // Well ahead of its use, so that nothing typed into it is lost.
    for (const type of ["keydown", "pointermove", "pointerdown"]) {
      addEventListener(type, () => this.#loadEditor(), { once: true });
    }
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#layOut();
      this.draw();
    }).observe(byId("diagram"));
    onRestyle(() => this.draw());
    player.on("start", () => this.#layOut());
    player.on("frame", () => this.draw());
    this.#canvas.addEventListener("pointermove", (event) => this.#pointAtEdge(event));
    this.#canvas.addEventListener("pointerleave", () => this.#pointAtEdge(null));
    this.#canvas.addEventListener("click", async (event) => {
      const edge = edgeNear(this.#edges, event.offsetX, event.offsetY);
      if (!edge) return;
      (await this.#loadEditor()).open(edge.to, this.#buttons.buttonOf(edge.to), edge.from.index);
    });
  }

  async #loadEditor() {
    if (this.#editor) return this.#editor; // even a repeated import lets keys in before it
    const { WeightEditor } = await import("../weights/editor.js");
    this.#editor ??= new WeightEditor(this.#player, () => this.draw());
    return this.#editor;
  }

  draw() {
    const { start, frame } = this.#player;
    if (!start || !frame || !this.#size.width || this.tiles.length !== start.sizes.length) return;
    const context = freshContext(this.#canvas, this.#size.width, this.#size.height);
    const edited = this.#editor?.unit ?? null;
    const pointed = this.#pointedEdge;
    const spot = pointed || edited || this.#pointedTile ? null : this.spotlight;
    const unit = spot ? { column: spot.layer + 1, index: spot.neuron } : edited;
    const chosen = this.#pointedTile ?? (unit && this.tiles[unit.column]?.[unit.index]) ?? null;
    this.#edges = edgesOf(this.tiles, frame.weights, chosen);
    /** @type {(edge: Edge) => boolean} */
    const isEmphasised = ({ from, to }) => {
      if (pointed) return from === pointed.from && to === pointed.to;
      if (spot?.input !== undefined) return to === chosen && from.index === spot.input;
      return from === chosen || to === chosen;
    };
    drawEdges(context, this.#edges, chosen || pointed ? isEmphasised : null);
    this.#painter.draw(context, this.tiles, start, frame, hasRoomForNumbers(this.#edges));
    this.overlay?.(context);
  }

  /** @param {Spot | null} spot */
  #announce(spot) {
    this.dispatchEvent(new CustomEvent("point", { detail: spot }));
  }

  #layOut() {
    const { start } = this.#player;
    if (!start || !this.#size.width) return;
    [this.#pointedTile, this.#pointedEdge] = [null, null];
    this.tiles = layOutTiles(start.sizes, this.#size.width, this.#size.height);
    this.#buttons.place(this.tiles, start);
    const isThinned = start.sizes.some(
      (size, column) => size * start.sizes[column + 1] > MOST_EDGES,
    );
    byId("diagram-hint").textContent = isThinned
      ? _("Strongest edges only. Point at a neuron for all of its own.")
      : this.#player.scene.hide.includes("weights")
        ? _("Point at an edge to read its weight.")
        : _("Point at a neuron to see it large; click to edit it.");
  }

  /** @param {PointerEvent | null} event */
  #pointAtEdge(event) {
    const { start } = this.#player;
    const edge = event && edgeNear(this.#edges, event.offsetX, event.offsetY);
    if (!start || (!edge && !this.#pointedEdge)) return;
    this.#pointedEdge = edge;
    byId("diagram").classList.toggle("over-edge", Boolean(edge));
    this.draw();
    this.#announce(
      edge && { layer: edge.from.column, neuron: edge.to.index, input: edge.from.index },
    );
    if (!edge) return hideTooltip();
    const [from, to] = [edge.from, edge.to].map((tile) => unitName(start, tile));
    const { clientX: x, clientY: y } = event;
    const place = { left: x, right: x, top: y - 8, bottom: y + 12 };
    showTooltip(`${from} → ${to}: ${readable(edge.weight, 4)}`, place);
  }
}

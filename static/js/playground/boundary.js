// Paints what a network answers: regions and their borders, or a curve when there is one input.
import { colour } from "../theme.js";
import { leadsOf, outline, smoothed } from "./contours.js";
import { onePlane, valueOfLevel } from "./grids.js";
import { Heatmap, ramp } from "./heat.js";

/** @import {Axes} from "./axes.js" */
/** @import {Grid, Start} from "./types.js" */

// Regions stay paler than the points that lie on them.
export const REGION_STRENGTH = 0.45;
export const SHADE_STRENGTH = 0.8;
const FLAT_LEVELS = 64;

export class Boundary {
  #heatmap = new Heatmap();

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Axes} axes
   * @param {Grid} grid
   * @param {Pick<Start, "target_bounds" | "activations">} start
   * @param {boolean} isHard
   */
  drawOutput(context, axes, grid, start, isHard) {
    this.#onGround(context, axes, () => {
      if (!start.target_bounds) this.#drawClasses(context, axes, grid, start, isHard);
      else if (!axes.isCurve) this.#drawShades(context, axes, grid, start.target_bounds[0]);
      if (axes.isCurve) drawCurves(context, axes, start.target_bounds ? onePlane(grid, 0) : grid);
    });
  }

  /**
   * One feature or neuron, from its lowest value to its highest.
   * @param {CanvasRenderingContext2D} context
   * @param {Axes} axes
   * @param {Grid} grid
   */
  drawUnit(context, axes, grid) {
    this.#onGround(context, axes, () =>
      this.#drawShades(context, axes, grid, grid.ranges[0], REGION_STRENGTH),
    );
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Axes} axes
   * @param {() => void} draw
   */
  #onGround(context, axes, draw) {
    context.save();
    axes.clip(context);
    context.fillStyle = colour("neutral");
    context.fill();
    Object.assign(context, { lineCap: "round", lineJoin: "round" });
    draw();
    context.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Axes} axes
   * @param {Grid} grid
   * @param {number[]} scale
   */
  #drawShades(context, axes, grid, scale, strength = SHADE_STRENGTH) {
    this.#heatmap.paint(onePlane(grid, 0), ramp(grid.ranges[0], scale, strength));
    this.#heatmap.draw(context, axes.box);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Axes} axes
   * @param {Grid} grid
   * @param {Pick<Start, "activations">} start
   * @param {boolean} isHard
   */
  #drawClasses(context, axes, grid, start, isHard) {
    const leads = leadsOf(grid);
    if (!isHard || axes.isCurve) {
      if (grid.planes.length > 1) this.#heatmap.paintClasses(grid, leads, REGION_STRENGTH);
      else this.#heatmap.paint(grid, ramp([0, 1], [0, 1], REGION_STRENGTH));
      this.#heatmap.draw(context, axes.box);
    }
    if (axes.isCurve) return;
    // Where the answer hardly changes, its levels are wide terraces, which are jumps too.
    const isNearlyFlat = leads.every((lead) => lead.every((level) => level < FLAT_LEVELS));
    const hasJumps = isNearlyFlat || start.activations.includes("step");
    const borders = new Path2D();
    leads.forEach((lead, label) => {
      const { area, line } = outline(
        hasJumps ? smoothed(lead, grid.width) : lead,
        grid.width,
        axes.box,
      );
      borders.addPath(line);
      context.fillStyle = colour(`class-${label}`, REGION_STRENGTH);
      if (isHard) context.fill(area);
    });
    Object.assign(context, { strokeStyle: colour("ink", 0.8), lineWidth: 1.75 });
    context.stroke(borders);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Axes} axes
 * @param {Grid} grid
 */
function drawCurves(context, axes, grid) {
  grid.planes.forEach((plane, index) => {
    context.beginPath();
    plane.forEach((level, sample) => {
      const x = axes.box.x + (sample / (grid.width - 1)) * axes.box.width;
      // Whole levels make stairs of a line. Averaging smooths those, and spares true jumps.
      const near = [1, 2, 3, 4]
        .map((by) => (plane[sample - by] + plane[sample + by]) / 2)
        .filter((mean) => Math.abs(mean - level) <= 1);
      const smooth = near.reduce((a, b) => a + 2 * b, level) / (2 * near.length + 1);
      context.lineTo(x, axes.y(valueOfLevel(smooth, grid.ranges[index])));
    });
    context.strokeStyle = colour(grid.planes.length > 1 ? `class-${index}` : "ink");
    context.lineWidth = 2.5;
    context.stroke();
  });
}

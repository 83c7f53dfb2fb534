import type { CanvasEdge } from "../../../server/common/board/types.ts";
import {
  boundsOf,
  type Box,
  centreOf,
  clamp,
  distance,
  middleOfSide,
  OUTWARD,
  type Point,
  pointBox,
  sideFacing,
} from "./geometry.ts";

/** An edge's shape. The paths are SVG path data, which a 2D canvas takes too. */
export interface Curve {
  readonly line: string;
  readonly arrows: string;
  readonly from: Point;
  readonly to: Point;
  readonly middle: Point;
  readonly bounds: Box;
}

type Ends = Pick<CanvasEdge, "fromSide" | "toSide" | "fromEnd" | "toEnd">;

const ARROW = { length: 11, halfWidth: 6 };
/** How far a curve may swing out from its two nodes. */
export const LONGEST_REACH = 160;

function endAt(box: Box, wanted: Ends["fromSide"], other: Box, hasArrow: boolean) {
  const side = wanted && Object.hasOwn(OUTWARD, wanted) ? wanted : sideFacing(box, centreOf(other));
  const [tip, out] = [middleOfSide(box, side), OUTWARD[side]];
  const at = (away: number, aside = 0): Point => ({
    x: tip.x + out.x * away + out.y * aside,
    y: tip.y + out.y * away + out.x * aside,
  });
  const head = [tip, at(ARROW.length, ARROW.halfWidth), at(ARROW.length, -ARROW.halfWidth)];
  return { tip, at, start: hasArrow ? at(ARROW.length) : tip, arrow: hasArrow ? `M${pathOf(head)}Z` : "" };
}

const pathOf = (points: Point[]): string => points.map(({ x, y }) => `${x},${y}`).join(" ");

/** As JSON Canvas has it, an edge ends in an arrow and starts without one unless it says otherwise. */
export function curveBetween(fromBox: Box, toBox: Box, { fromSide, toSide, fromEnd, toEnd }: Ends): Curve {
  const from = endAt(fromBox, fromSide, toBox, fromEnd === "arrow");
  const to = endAt(toBox, toSide, fromBox, toEnd !== "none");
  const reach = clamp(distance(from.tip, to.tip) / 2, ARROW.length, LONGEST_REACH);
  const points = [from.start, from.at(reach), to.at(reach), to.start];
  const halfway = (axis: "x" | "y"): number =>
    (points[0][axis] + 3 * points[1][axis] + 3 * points[2][axis] + points[3][axis]) / 8;
  return {
    line: `M${pathOf(points.slice(0, 1))}C${pathOf(points.slice(1))}`,
    arrows: from.arrow + to.arrow,
    from: from.tip,
    to: to.tip,
    middle: { x: halfway("x"), y: halfway("y") },
    bounds: boundsOf(points.map(pointBox)),
  };
}

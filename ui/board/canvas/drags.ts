/** What each kind of drag does. Until it ends it changes only what is shown. */
import { connect } from "../actions/edges.ts";
import { place, withContents } from "../actions/nodes.ts";
import type { Link, Session } from "../session.ts";
import {
  boundsOf,
  type Box,
  boxBetween,
  contains,
  GRID,
  overlaps,
  type Point,
  sideFacing,
  stretched,
} from "./geometry.ts";
import { nodeAt } from "./hit.ts";

export interface Drag {
  move(to: Point, event: PointerEvent): void;
  end?(): void;
}

const LEAST_SIZE = { width: 3 * GRID, height: 2 * GRID };

function placing(session: Session, boxesAt: (to: Point, snap: (value: number) => number) => [string, Box][]): Drag {
  return {
    move(to, { altKey }) {
      session.showPassing({ boxes: new Map(boxesAt(to, (value) => altKey ? Math.round(value) : session.snap(value))) });
    },
    end: () => place(session, session.passing.boxes ?? []),
  };
}

/** The node that was grabbed snaps, and the others keep their distance from it. */
export function moving(session: Session, from: Point, grabbed: Box): Drag {
  const nodes = withContents(session, session.selectedNodes);
  return placing(session, (to, snap) => {
    const across = snap(grabbed.x + to.x - from.x) - grabbed.x;
    const down = snap(grabbed.y + to.y - from.y) - grabbed.y;
    return nodes.map(({ id, x, y, width, height }) => [id, { x: x + across, y: y + down, width, height }]);
  });
}

/** `handle` is a compass point, such as "se". Several nodes stretch with the box around them. */
export function resizing(session: Session, from: Point, handle: string): Drag {
  const nodes = session.selectedNodes;
  const before = boundsOf(nodes);
  return placing(session, (to, snap) => {
    const [across, down] = [to.x - from.x, to.y - from.y];
    let [left, top, right, bottom] = [before.x, before.y, before.x + before.width, before.y + before.height];
    if (handle.includes("w")) left = Math.min(snap(left + across), right - LEAST_SIZE.width);
    if (handle.includes("e")) right = Math.max(snap(right + across), left + LEAST_SIZE.width);
    if (handle.includes("n")) top = Math.min(snap(top + down), bottom - LEAST_SIZE.height);
    if (handle.includes("s")) bottom = Math.max(snap(bottom + down), top + LEAST_SIZE.height);
    const after = boxBetween({ x: left, y: top }, { x: right, y: bottom });
    return nodes.map((node) => [node.id, stretched(node, before, after)]);
  });
}

/** A group is taken only when it is wholly inside, so that a marquee can be drawn within one. */
export function selecting(session: Session, from: Point, isAdding: boolean): Drag {
  const kept = isAdding ? [...session.selection] : [];
  return {
    move(to) {
      const marquee = boxBetween(from, to);
      const taken = session.model.layout.nodeList
        .filter((node) => (node.type === "group" ? contains : overlaps)(marquee, node) && !session.isDimmed(node));
      session.select([...kept, ...taken.map(({ id }) => id)]);
      session.showPassing({ marquee });
    },
  };
}

export function linking(session: Session, start: Omit<Link, "to">): Drag {
  return {
    move(to) {
      const node = nodeAt(session, to, { isInsideEnough: true });
      const target = node && node.id !== start.node ? { node: node.id, side: sideFacing(node, to) } : undefined;
      session.showPassing({ link: { ...start, to, target } });
    },
    end: () => connect(session, session.passing.link),
  };
}

export function panning({ viewport }: Session, grabbed: Point): Drag {
  return { move: (to) => viewport.pan((to.x - grabbed.x) * viewport.zoom, (to.y - grabbed.y) * viewport.zoom) };
}

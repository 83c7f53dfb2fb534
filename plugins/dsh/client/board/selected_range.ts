/// <reference lib="dom" />
import { type Leaf, shadowRootsIn } from "./shown_content.ts";

/** An older browser has only the range in the document's own tree. */
function rangeOf(selection: Selection, shadowRoots: ShadowRoot[]): AbstractRange {
  return selection.getComposedRanges?.({ shadowRoots })[0] ?? selection.getRangeAt(0);
}

/** The node itself if it is in that tree, or else the host there that holds it. */
function standInFor(node: Node, root: Node): Node | undefined {
  const own = node.getRootNode();
  return own === root ? node : own instanceof ShadowRoot ? standInFor(own.host, root) : undefined;
}

/** A selection whose ends may lie in different shadow trees, which no one `Range` can hold. */
export class SelectedRange {
  readonly #ends: AbstractRange;
  readonly #byTree = new Map<Node, Range>();

  /** An end in a shadow tree that is not within `parents` takes in the whole of its host. */
  constructor(selection: Selection, parents: readonly Element[] = []) {
    this.#ends = rangeOf(selection, parents.flatMap(shadowRootsIn));
  }

  get start(): Node {
    return this.#ends.startContainer;
  }

  /** For a node in a shadow tree, this holds only if it does for the host. */
  touches(node: Node): boolean {
    return this.#partIn(node.getRootNode()).intersectsNode(node);
  }

  /** From where to where, in a leaf that it touches. */
  spanIn({ node, text }: Leaf): [number, number] {
    const { startContainer, startOffset, endContainer, endOffset } = this.#ends;
    if (!(node instanceof Text)) return [0, text.length];
    return [node === startContainer ? startOffset : 0, node === endContainer ? endOffset : text.length];
  }

  endsIn(element: Element): boolean {
    return element.contains(this.#ends.startContainer) || element.contains(this.#ends.endContainer);
  }

  #partIn(root: Node): Range {
    const known = this.#byTree.get(root);
    if (known) return known;
    const { startContainer, startOffset, endContainer, endOffset } = this.#ends;
    const [start, end] = [standInFor(startContainer, root), standInFor(endContainer, root)];
    const part = new Range();
    part.selectNodeContents(root);
    if (start === startContainer) part.setStart(start, startOffset);
    else if (start) part.setStartBefore(start);
    if (end === endContainer) part.setEnd(end, endOffset);
    else if (end) part.setEndAfter(end);
    this.#byTree.set(root, part);
    return part;
  }
}

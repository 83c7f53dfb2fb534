/// <reference lib="dom" />
import { html, nothing } from "lit";
import { customElement, query } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { CARD } from "../../../server/common/board/choices.ts";
import { clashStyles } from "../../kit/clash.ts";
import { controls } from "../../kit/theme.ts";
import { placeNote } from "../actions/notes.ts";
import { handleKey } from "../commands.ts";
import { SessionElement } from "../session_element.ts";
import { DRAGGED_NOTE } from "../sheets/library.ts";
import { sharedStyles } from "../styles/shared.ts";
import { cardStyles } from "../styles/cards.ts";
import { surfaceStyles } from "../styles/surface.ts";
import { card, group, unsavedCard } from "./cards.ts";
import { edgeLabel, edgeLine, edgesIn } from "./edges.ts";
import { type Box, clamp, contains, GRID, grown, overlaps, type Size } from "./geometry.ts";
import { Gestures } from "./gestures.ts";
import { captionClash, captionEditor, marks, selectionBounds } from "./marks.ts";
import { overview } from "./overview.ts";
import "./selection_bar.ts";

/** With more nodes or edges than this in view, they are painted as one picture and have no elements. */
const MOST_ELEMENTS = 150;
/** How far beyond the view things are drawn, in pixels, so that most frames of a pan only shift a layer. */
const MARGIN = { elements: 160, picture: 400 };
const ZOOM_SETTLES_MS = 120;
/** Below this, a note shows only its title, enlarged. */
const FAR_ZOOM = 0.3;
const BAR_GAP = 10;

/** The canvas itself: what is in view, and the gestures on it. */
@customElement("nb-board-surface")
export class Surface extends SessionElement {
  static override styles = [controls, sharedStyles, clashStyles, surfaceStyles, cardStyles];

  @query(".stage", true)
  private accessor stage!: HTMLElement;

  protected override readonly followsGestures = true;
  #gestures?: Gestures;
  #drawn = { region: { x: 0, y: 0, width: 0, height: 0 } as Box, zoom: 0, isPicture: false };
  #placedZoom = 0;
  #settling?: ReturnType<typeof setTimeout>;
  #stopFollowing?: () => void;
  readonly #sizes = new ResizeObserver(([{ contentRect }]) => this.#onSize(contentRect));

  override focus(): void {
    this.stage?.focus({ preventScroll: true });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#stopFollowing = this.session.viewport.onChange(() => this.#onView());
    this.#sizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#stopFollowing?.();
    this.#sizes.disconnect();
  }

  override firstUpdated(): void {
    this.#gestures = new Gestures(this.session, this.stage);
  }

  override updated(): void {
    this.#place();
  }

  /** The editor takes room from the canvas, and must not push its own note out of sight. */
  #onSize(size: Size): void {
    const { viewport, drafts, model } = this.session;
    const { id = "", place } = drafts.open?.state ?? {};
    const edited = model.layout.nodes.get(id) ?? (place && { ...place.at, ...CARD });
    viewport.resize(size);
    if (edited) viewport.keepInView(edited);
  }

  #onView(): void {
    const { viewport } = this.session;
    if (!this.hasUpdated) return;
    if (!contains(this.#drawn.region, viewport.visible)) this.requestUpdate();
    if (viewport.zoom !== this.#placedZoom) {
      clearTimeout(this.#settling);
      this.#settling = setTimeout(() => this.requestUpdate(), ZOOM_SETTLES_MS);
    }
    this.#place();
  }

  /** All that a frame of panning does. It changes only transforms, which need no painting. */
  #place(): void {
    const { viewport } = this.session;
    const { zoom, size } = viewport;
    const part = (selector: string): HTMLElement => this.stage.querySelector(selector)!;
    const whole = (pixels: number): number => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
    const origin = viewport.toScreen({ x: 0, y: 0 });
    const spacing = GRID * zoom * 2 ** Math.max(0, Math.ceil(Math.log2(0.7 / zoom)));
    // One 3D transform, which makes a layer. With `will-change`, or a plain scale, Chromium paints it at full size
    // whatever the zoom, which takes seconds for a large board.
    part(".world").style.transform = `translate3d(${whole(origin.x)}px, ${whole(origin.y)}px, 0) scale(${zoom})`;
    part(".grid").style.translate = `${whole(origin.x % spacing)}px ${whole(origin.y % spacing)}px`;
    if (zoom !== this.#placedZoom) {
      this.#placedZoom = zoom;
      part(".grid").style.setProperty("--spacing", `${spacing}px`);
      // Not on the whole world, where it would restyle the content of every note.
      for (const layer of this.stage.querySelectorAll<HTMLElement>(".steady")) {
        layer.style.setProperty("--pixel", `${1 / zoom}px`);
      }
    }
    const bar = part("nb-board-selection");
    const bounds = bar && selectionBounds(this.session);
    if (!bounds) return;
    const { x, y } = viewport.toScreen({ x: bounds.x + bounds.width / 2, y: bounds.y });
    const top = clamp(y - bar.offsetHeight - 3 * BAR_GAP, BAR_GAP, size.height - 100);
    const left = clamp(x - bar.offsetWidth / 2, BAR_GAP, size.width - bar.offsetWidth - BAR_GAP);
    bar.style.translate = `${whole(left)}px ${whole(top)}px`;
    bar.style.visibility = overlaps(grown(bounds, 1), viewport.visible) ? "" : "hidden";
  }

  #onKey(event: KeyboardEvent): void {
    if (event.target !== this.stage) {
      if (event.key === "Escape") this.focus();
    } else if (event.key === " ") {
      event.preventDefault();
      this.#grab(event.type === "keydown");
    } else if (event.type === "keydown" && !this.#gestures!.isDragging) handleKey(this.session, event, "canvas");
    else if (event.key === "Escape") this.#gestures!.cancel();
  }

  #grab(isGrabbing: boolean): void {
    this.#gestures!.isGrabbing = isGrabbing;
    this.stage.classList.toggle("grabbing", isGrabbing);
  }

  /** Tab can reach a link in a card that is just out of view. */
  #onFocus(event: FocusEvent): void {
    const id = (event.target as Element).closest<HTMLElement>("[data-node]")?.dataset.node;
    const node = this.session.model.layout.nodes.get(id ?? "");
    if (node && (event.composedPath()[0] as Element).matches(":focus-visible")) this.session.viewport.keepInView(node);
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes(DRAGGED_NOTE)) return;
    event.preventDefault();
    if (event.type !== "drop") return;
    const at = this.session.viewport.toCanvas(this.#gestures!.screenPoint(event));
    const id = event.dataTransfer.getData(DRAGGED_NOTE);
    void this.session.attempt(() => placeNote(this.session, id, at));
  }

  /** Chooses what to draw, and how. The picture lasts until the view is well under the limit, or the two would flicker. */
  #survey() {
    const { session } = this;
    const { visible, zoom } = session.viewport;
    const near = grown(visible, MARGIN.elements / zoom);
    const most = MOST_ELEMENTS * (this.#drawn.isPicture ? 0.8 : 1);
    const nodes = session.model.layout.nodeList.filter((node) => overlaps(near, session.boxOf(node)));
    const edges = nodes.length > most ? [] : edgesIn(session, near);
    const isPicture = nodes.length > most || edges.length > 4 * most;
    const drawn = this.#drawn;
    if (!(isPicture && drawn.isPicture && zoom === drawn.zoom && contains(drawn.region, visible))) {
      this.#drawn = { region: isPicture ? grown(visible, MARGIN.picture / zoom) : near, zoom, isPicture };
    }
    return isPicture ? { nodes: [], edges: [] } : { nodes, edges };
  }

  override render(): unknown {
    const { session } = this;
    const { model, selection, passing, filter, text, frame, viewport } = session;
    const { nodes, edges } = this.#survey();
    const { region, isPicture } = this.#drawn;
    const [groups, cards] = [true, false].map((is) => nodes.filter(({ type }) => (type === "group") === is));
    const byId = ({ id }: { id: string }): string => id;
    const painted = [
      region,
      model.layout,
      model.notes,
      model.facts.pins,
      selection,
      passing.boxes,
      filter,
      frame.context,
    ];
    const isBusy = passing.boxes || passing.marquee || passing.link || session.captions.open;
    return html`
      <div class="stage" role="application" tabindex="0" aria-label=${text.canvasNamed(model.facts.canvas)}
        aria-describedby="hint" ?data-hand=${session.isHandTool} ?data-far=${viewport.zoom < FAR_ZOOM}
        @keydown=${this.#onKey} @keyup=${this.#onKey} @blur=${() => this.#grab(false)} @focusin=${this.#onFocus}
        @dragover=${this.#onDrag} @drop=${this.#onDrag}>
        <div class="grid" ?hidden=${!session.settings.values.grid}></div>
          <div class="world">
            ${isPicture ? guard(painted, () => overview(this, region)) : nothing}
            <div class="steady">
              ${repeat(groups, byId, (node) => group(session, node))}
              <svg class="edges" aria-hidden="true">${repeat(edges, byId, (edge) => edgeLine(session, edge))}</svg>
            </div>
            ${repeat(cards, byId, (node) => card(session, node))} ${unsavedCard(session)}
            <div class="steady">
              ${edges.map((edge) => edgeLabel(session, edge))} ${marks(session)} ${captionEditor(session)}
            </div>
          </div>
        ${captionClash(session, () => this.stage)}
        ${!isBusy && selectionBounds(session)
          ? html`<nb-board-selection .session=${session} @nb-sized=${this.#place}></nb-board-selection>`
          : nothing}
        ${passing.link && !passing.link.to ? html`<div class="floating prompt">${text.chooseTarget}</div>` : nothing}
      </div>
      <div id="hint" hidden>${text.canvasHint}</div>
      <div class="visually-hidden" role="status">${this.#announcement()}</div>
    `;
  }

  #announcement(): string {
    const { session } = this;
    const { model: { layout }, text, selectedNodes, selectedEdges, passing: { link } } = session;
    const title = (id: string): string => layout.nodes.has(id) ? session.titleOf(layout.nodes.get(id)!) : "";
    if (link) return link.target ? text.edgeBetween(title(link.node), title(link.target.node)) : text.chooseTarget;
    const count = selectedNodes.length + selectedEdges.length;
    if (count !== 1) return count === 0 ? "" : text.selected(count);
    const [edge] = selectedEdges;
    return edge ? text.edgeBetween(title(edge.fromNode), title(edge.toNode)) : title(selectedNodes[0].id);
  }
}

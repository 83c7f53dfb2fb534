/// <reference lib="dom" />
/** The Output widget. The host collects its content, so this only shows it. */
import { DOMWidgetView, JupyterLuminoPanelWidget } from "@jupyter-widgets/base";
import type { Output } from "../../../../server/common/notebook/format.ts";
import { bundleOf } from "../../../../server/common/outputs/mime.ts";
import { shownModel } from "../../../../server/common/widgets/models.ts";
import { type Area, newArea } from "./areas.ts";

export { OutputModel } from "@jupyter-widgets/output";

/** Outputs that follow each other, or a widget among them. */
type Stretch = Output[] | string;

function stretchesOf(outputs: readonly Output[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const output of outputs) {
    const [id, last] = [shownModel(bundleOf(output)), stretches.at(-1)];
    if (id !== undefined) stretches.push(id);
    else if (Array.isArray(last)) last.push(output);
    else stretches.push([output]);
  }
  return stretches;
}

interface Place {
  readonly element: HTMLElement;
  readonly area?: Area;
  readonly id?: string;
  readonly view?: Promise<DOMWidgetView | undefined>;
}

export class OutputView extends DOMWidgetView {
  /** Backbone calls a view's methods before a class's own fields exist. */
  declare private places: Place[];

  override render(): void {
    this.places = [];
    this.el.classList.add("jupyter-widgets", "widget-output");
    this.listenTo(this.model, "change:outputs", this.show);
    this.displayed.then(() => this.show());
  }

  override remove(): unknown {
    this.places.splice(0).forEach(vacate);
    return super.remove();
  }

  /** What stays in its place is kept, so that a figure does not blink and an inner widget keeps its focus. */
  private show(): void {
    const outputs = this.model.get("outputs");
    const stretches = stretchesOf(Array.isArray(outputs) ? outputs : []);
    const firstChange = this.places.findIndex(({ id }, at) =>
      Array.isArray(stretches[at]) ? id !== undefined : id === undefined || id !== stretches[at]
    );
    if (firstChange >= 0) this.places.splice(firstChange).forEach(vacate);
    stretches.forEach((stretch, at) => {
      const place = this.places[at] ??= this.newPlace(stretch);
      if (Array.isArray(stretch)) place.area!(stretch);
    });
  }

  private newPlace(stretch: Stretch): Place {
    const element = this.el.appendChild(document.createElement("div"));
    if (Array.isArray(stretch)) return { element, area: newArea(element) };
    const manager = this.model.widget_manager;
    if (!manager.has_model(stretch)) return { element, id: stretch };
    const view = manager.get_model(stretch).then((model) => this.create_child_view<DOMWidgetView>(model)).then(
      (view) => {
        if (element.isConnected) JupyterLuminoPanelWidget.attach(view.luminoWidget, element);
        return view;
      },
    );
    return { element, id: stretch, view };
  }
}

function vacate({ element, view }: Place): void {
  if (!view) return element.remove();
  // Lumino refuses to let go of a widget that has left the document.
  element.hidden = true;
  view.then((one) => one?.remove()).finally(() => element.remove());
}

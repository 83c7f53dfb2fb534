/// <reference lib="dom" />
/** Draws one widget. The panel sends an opening with a port, and all else passes through that. */
import DOMPurify from "dompurify";
import { foreignModules } from "../../server/common/widgets/models.ts";
import { type ModelsPacket, modelsPacket } from "../../server/common/widgets/packets.ts";
import { savedModels } from "../../server/common/widgets/saved_state.ts";
import { tellPanel } from "../outputs/frame_side.ts";
import { MATHJAX_HUB, setLook, showOutputsAsHtml } from "../outputs/widgets/frame/areas.ts";
import { passOnLinks } from "../outputs/widgets/frame/links.ts";
import { Manager } from "../outputs/widgets/frame/manager.ts";
import { addStyles } from "../outputs/widgets/frame/styles.ts";
import type { FromFrame, Look, Opening, ToFrame } from "../outputs/widgets/messages.ts";

type State = Record<string, unknown>;

/** Unless it is online, nothing but the panel's own files can be fetched. Saved state runs no code of its own at all. */
function restrict({ isLive, isExported, isOnline }: Opening): void {
  const assets = isExported ? "" : new URL(".", location.href).href;
  const data = `data: blob: ${isOnline ? "https:" : ""}`;
  const content = [
    "default-src 'none'",
    `script-src ${assets} ${isLive ? `'unsafe-inline' 'unsafe-eval' ${data}` : ""}`,
    `frame-src ${assets}`,
    `style-src 'unsafe-inline' ${data}`,
    ...["connect", "font", "img", "media"].map((kind) => `${kind}-src ${data}`),
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  document.head.append(
    Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content }),
  );
}

/** Without scripts, HTML could still send the frame to another host. */
function sanitised(state: State): State {
  const isHtml = (name: unknown): boolean => String(name).startsWith("HTML");
  if (!isHtml(state._model_name) && !isHtml(state._view_name)) return state;
  return { ...state, value: DOMPurify.sanitize(String(state.value ?? ""), { FORCE_BODY: true }) };
}

/** What chooses colours of its own was written for a white page. */
function needsPaper({ models }: ModelsPacket): boolean {
  return models.some(({ state, paths }) =>
    foreignModules({ state, paths, buffers: [] }).length > 0 ||
    ["text_color", "button_color", "background"].some((key) => state[key]) ||
    (String(state._model_name).startsWith("HTML") && /color|background/i.test(String(state.value)))
  );
}

function draw(opening: Opening, port: MessagePort): void {
  const tell = (message: FromFrame): void => port.postMessage(message);
  const [root, main] = [document.documentElement, document.querySelector("main")!];
  const manager = new Manager(tell, opening.isReadOnly || !opening.isLive, opening.isLive ? undefined : sanitised);
  let look: Look = opening;
  let isOnPaper = false;
  let shown: Promise<void> | undefined;

  function applyLook(): void {
    const theme = isOnPaper ? "light" : look.theme;
    root.setAttribute("theme", theme);
    root.classList.toggle("paper", theme !== look.theme);
    setLook({ ...look, theme });
  }

  function followHeight(): void {
    const report = (): void => tell({ type: "height", height: main.offsetHeight + innerHeight - root.clientHeight });
    new ResizeObserver(report).observe(main);
    // A frame that is out of sight is not observed.
    report();
  }

  restrict(opening);
  addStyles();
  applyLook();
  Object.assign(globalThis, { MathJax: { Hub: MATHJAX_HUB } });
  addEventListener("securitypolicyviolation", ({ blockedURI: address }) => {
    if (address.startsWith("http")) tell({ type: "refused", address });
  });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => tell({ type: "touched" }), true);
  passOnLinks((wish) => port.postMessage(wish, { includeUserActivation: true } as StructuredSerializeOptions));
  port.onmessage = ({ data: message }: MessageEvent<ToFrame>) => {
    if (message.type === "look") look = message;
    else manager.receive(message);
    if (message.type !== "look" && message.type !== "models") return;
    isOnPaper ||= message.type === "models" && needsPaper(message);
    applyLook();
    if (message.type !== "models") return;
    shown ??= manager.show(opening.id, main).then(
      followHeight,
      (error) => tell({ type: "failed", reason: `${error}` }),
    );
  };
}

/** An exported page sends all the models at once, and hears the answers that it hears from a chart. */
function drawExported(
  { id, widgets, formulas }: { id: string; widgets: unknown; formulas: Record<string, string> },
): void {
  showOutputsAsHtml(formulas);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }: MessageEvent<FromFrame>) => {
    if (data.type === "height") tellPanel({ height: data.height, drawn: true });
    else if (data.type === "link") tellPanel({ link: data.address });
    else if (data.type === "failed") tellPanel({ failure: data.reason });
  };
  draw({ id, isLive: false, isReadOnly: true, isExported: true, theme: "light", language: "en" }, port2);
  port1.postMessage(modelsPacket(savedModels({ widgets })));
}

addEventListener("message", function open({ source, data, ports: [port] }) {
  if (source !== parent) return;
  removeEventListener("message", open);
  if (port) draw(data, port);
  else drawExported(data.spec);
});
addEventListener("DOMContentLoaded", () => tellPanel({ ready: true }));

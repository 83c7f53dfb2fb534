/// <reference lib="dom" />
import iconNames from "@fortawesome/fontawesome-free/css/fontawesome.min.css" with { type: "text" };
import oldIconNames from "@fortawesome/fontawesome-free/css/v4-shims.min.css" with { type: "text" };
import iconFont from "@fortawesome/fontawesome-free/webfonts/fa-solid-900.woff2" with { type: "bytes" };
import baseStyles from "@jupyter-widgets/base/css/index.css" with { type: "text" };
import labVariables from "@jupyter-widgets/controls/css/labvariables.css" with { type: "text" };
import luminoStyles from "@jupyter-widgets/controls/css/lumino.css" with { type: "text" };
import palette from "@jupyter-widgets/controls/css/materialcolors.css" with { type: "text" };
import sliderStyles from "@jupyter-widgets/controls/css/nouislider.css" with { type: "text" };
import controlStyles from "@jupyter-widgets/controls/css/widgets-base.css" with { type: "text" };
import { themeVariables } from "../../../kit/theme.ts";

const ICON_FAMILY = "Font Awesome 5 Free";

const OWN = `
  :root {
    --jp-ui-font-family: var(--nb-font);
    --jp-code-font-family: var(--nb-mono);
    color: var(--nb-text);
    font: 13px var(--nb-font);
  }
  :root[theme="dark"] {
    --jp-ui-font-color0: var(--nb-text);
    --jp-ui-font-color1: var(--nb-text);
    --jp-ui-font-color2: var(--nb-muted);
    --jp-ui-font-color3: var(--nb-muted);
    --jp-content-font-color0: var(--nb-text);
    --jp-content-font-color1: var(--nb-text);
    --jp-layout-color0: var(--nb-bg);
    --jp-layout-color1: var(--nb-bg);
    --jp-layout-color2: var(--nb-border);
    --jp-layout-color3: #566070;
    --jp-border-color1: #6b7586;
    --jp-border-color2: var(--nb-border);
  }
  :root[theme="dark"] .widget-dropdown > select { appearance: auto; background-image: none }
  :root { overflow: auto hidden }
  :root.paper { background: #fff }
  body { margin: 0 }
  main { display: flow-root }
  .paper main { padding: 6px }
  .fa, .fas { font-family: "${ICON_FAMILY}"; font-weight: 900 }
  .widget-output { display: block }
  .formula { display: inline-block; line-height: normal; vertical-align: middle }
  nb-output-area { font-size: 14px }
`;

export function addStyles(): void {
  const theme = themeVariables.cssText.replace(/:host\((.+?)\)/g, ":root$1").replaceAll(":host", ":root");
  // The package's one built sheet has lost the variables that themes and other widgets use.
  const jupyters = [palette, labVariables, luminoStyles, sliderStyles, controlStyles].join("\n").replace(
    /^@import .*/gm,
    "",
  );
  const textContent = [baseStyles, jupyters, iconNames, oldIconNames, theme, OWN].join("\n");
  document.head.append(Object.assign(document.createElement("style"), { textContent }));
  document.fonts.add(new FontFace(ICON_FAMILY, iconFont as Uint8Array<ArrayBuffer>, { weight: "100 900" }));
}

import { joinText, type MimeBundle } from "../../server/common/notebook/format.ts";
import { onlyLoadsPlotly } from "../../server/common/outputs/charts/spec.ts";
import { valueOfKind, WIDGET } from "../../server/common/outputs/output_types.ts";

export interface SandboxOffer {
  /** What the sanitised form goes without. */
  lacks: "scripts" | "styles";
  /** Untrusted HTML, fit only for a sandboxed frame. */
  page: string;
}

/** A frame of a web page is left out: the sandbox could not load it, and the sanitised form links to it. */
const SCRIPTED = /<script\b|<[a-z][^<>]{0,2000}\son[a-z]+\s*=|<iframe\b[^<>]{0,2000}\s(?:srcdoc=|src=["']?data:)/i;
/** The sanitised form of these tables is whole. Colab's scripts only work inside Colab. */
const PANDAS_TABLE = /class="dataframe"|<table id="T_/;

/** Offers the whole of an output from which sanitising takes something that matters. It grants nothing by itself. */
export function sandboxOffer(bundle: MimeBundle): SandboxOffer | undefined {
  if (WIDGET in bundle) return undefined;
  const page = joinText(bundle["text/html"]);
  if (onlyLoadsPlotly(page) || page.includes("colab-df-")) return undefined;
  if (SCRIPTED.test(page)) return { lacks: "scripts", page };
  const script = joinText(valueOfKind(bundle, "script"));
  if (script.trim()) {
    // Jupyter gives such a script its output's element under this name.
    const code = `const element = document.currentScript.previousElementSibling;\n${script}`;
    return { lacks: "scripts", page: `${page}<div></div><script>${code.replace(/<\/(?=script)/gi, "<\\/")}</script>` };
  }
  return /<style\b/i.test(page) && !PANDAS_TABLE.test(page) ? { lacks: "styles", page } : undefined;
}

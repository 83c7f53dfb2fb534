/// <reference lib="dom" />
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { markdown, notebook } from "../support/notebooks.ts";
import { until } from "../support/product.ts";
import { display, openCells, outputs, showing } from "./outputs_rig.ts";
import { panelTest } from "./panel.ts";

const WHOLE_NOTEBOOK = { viewport: { width: 1200, height: 12_000 } };
const REFUSED = /Content Security Policy|sandbox|Unsafe attempt|Outputs have no network/i;

interface Witness extends AsyncDisposable {
  readonly url: string;
  readonly requests: string[];
}

/** A server that the notebooks below try to reach. */
function startWitness(): Witness {
  const requests: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    requests.push(request.url);
    return new Response("");
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** A request of our own, made last, shows that the witness can be reached and that earlier ones have had their time. */
async function assertUnvisited({ url, requests }: Witness, page: Page): Promise<void> {
  const other = await page.context().newPage();
  await other.goto(`${url}/control`);
  await other.close();
  assert.deepEqual(requests.filter((request) => !request.endsWith("/favicon.ico")), [`${url}/control`]);
}

function hostileSvg(url: string): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="fetch('${url}/svg-load')">
<script>fetch('${url}/svg-script')</script><style>@import "${url}/svg-import";</style><image href="${url}/svg-image"/>
<foreignObject><img xmlns="http://www.w3.org/1999/xhtml" src="${url}/svg-foreign"/></foreignObject></svg>`;
}

function hostileCells(url: string): unknown[] {
  const run = `fetch('${url}/script')`;
  const markup = [
    `<script>${run}</script><script src="${url}/src"></script><details open ontoggle="${run}">a</details>`,
    `<img src="x" onerror="${run}"><img src="${url}/img" srcset="${url}/set"><image src="${url}/image">`,
    `<a href="javascript:${run}">trap</a><a href=" jav&#9;ascript:${run}">trap</a><a href="#a" ping="${url}">trap</a>` +
    `<a href="&#1;${url.slice("http:".length)}">trap</a><a href="/\\${url.slice(7)}">trap</a><a href="api/x">trap</a>`,
    `[trap](javascript:${run}) [trap](data:text/html,x) ![b](${url}/markdown) ![c](../../etc/hostname)`,
    hostileSvg(url),
    `<math><mtext><table><mglyph><style><img src=x onerror="${run}"></style></mglyph></table></mtext></math>`,
    `<noscript><p title="</noscript><img src=${url}/noscript>"></p></noscript><form><math><mtext></form><form>`,
    `<iframe src="${url}/frame"></iframe><object data="${url}/object"></object><embed src="${url}/embed">`,
    `<meta http-equiv="refresh" content="0;url=${url}"><base href="${url}"><link rel="stylesheet" href="${url}/css">`,
    `<style>@import "${url}/import"; *, :host { color: rgb(1, 2, 3) !important }</style><p>styled</p>`,
    `<p style="background:url(${url}/a);background:u\\72l(${url}/b);background:image-set('${url}/c' 1x)">a</p>`,
    `<style>#T_a { background: url(${url}/styler) }</style><p id="T_a">a</p>`,
    '<div title="cover" style="position:fixed;inset:0;margin:-300px;width:9999px;height:400px;background:red">a</div>',
    `<video src="${url}/video" poster="${url}/poster"></video><table background="${url}/table"><tr><td>a</table>`,
    `<form action="${url}"><input type="image" src="${url}/input" autofocus onfocus="${run}"><button>a</button></form>`,
    `$\\href{javascript:${run}}{trap} \\includegraphics{${url}/tex}$ $\\htmlStyle{position:fixed}{a}$`,
  ];
  const attachments = { "a.svg": { "image/svg+xml": hostileSvg(url) }, "b": { "text/html": markup[0] } };
  return [
    ...markup.map((source) => markdown(source)),
    markdown("![a](attachment:a.svg) ![b](attachment:b) [trap](attachment:b) ![c](beside.svg)", { attachments }),
    ...["text/html", "text/markdown", "text/latex"].map((mime) =>
      showing(...markup.map((source) => display({ [mime]: source })))
    ),
    showing(
      display({ "image/svg+xml": hostileSvg(url) }),
      display({ "image/png": `x" onerror="${run}` }),
      display({ "application/javascript": run }),
      display({ "application/json": { [markup[1]]: markup[1] } }),
      { output_type: "stream", name: "stdout", text: `\x1b[31m${markup[1]}\x1b]8;;javascript:${run}\x07a\x1b]8;;\x07` },
      { output_type: "error", ename: markup[1], evalue: markup[1], traceback: [markup[1]] },
      display({ "text/html": "<b>The end</b>" }),
    ),
  ];
}

async function assertHarmless(page: Page, within: string, witness: Witness): Promise<void> {
  await page.locator("b", { hasText: "The end" }).waitFor();
  const content = page.locator(within);
  const active =
    "script, style, iframe, object, embed, form, meta, base, link, svg:not(.maths *), [onerror], [ping], [srcset]";
  assert.equal(await content.locator(active).count(), 0);
  const addresses = await content.locator("[src], a[href]:not(.note)")
    .evaluateAll((all) => all.map((element) => element.getAttribute("src") ?? element.getAttribute("href")!));
  assert.deepEqual(addresses.filter((address) => !/^(?:data:image\/svg\+xml;|#|api\/x$|$)/.test(address)), []);
  const colours = await page.locator("*").evaluateAll((all) => all.map((element) => getComputedStyle(element).color));
  assert.ok(!colours.includes("rgb(1, 2, 3)"));
  await until(async () => await page.getByTitle("cover").count() >= 3);
  const escapes = await page.getByTitle("cover").evaluateAll((covers) =>
    covers.map((cover) => {
      const { left, top } = cover.closest(".content, .cell")!.getBoundingClientRect();
      return (cover.getRootNode() as Document).elementsFromPoint(left + 5, top - 5).includes(cover);
    })
  );
  assert.ok(!escapes.includes(true), String(escapes));
  await assertUnvisited(witness, page);
}

// Without the page's policy, as in another application's page, the sanitiser is the only guard.
for (const bypassCSP of [false, true]) {
  const policy = bypassCSP ? "even without a page policy" : "under their page policies";
  panelTest(`hostile content runs and fetches nothing in the panel or the export, ${policy}`, async (panel) => {
    const { page, box } = panel;
    await using witness = startWitness();
    box.write("beside.svg", hostileSvg(witness.url));
    await openCells(panel, ...hostileCells(witness.url));
    await page.locator("nb-markdown img[alt=c]").waitFor();
    await until(async () => await page.locator("nb-markdown .stand-in").count() === 0);
    await page.locator("b", { hasText: "The end" }).waitFor();
    await until(async () => await page.locator("nb-rich-output:not(:has(*))").count() === 0);
    const address = page.url();
    const traps = page.locator("nb-markdown a, nb-output-area a").filter({ hasText: "trap" });
    assert.ok(await traps.evaluateAll((links: HTMLElement[]) => links.map((link) => link.click()).length) > 15);
    await assertHarmless(page, "nb-markdown .content, nb-rich-output .content, nb-terminal .lines", witness);
    assert.equal(page.url(), address);

    witness.requests.length = 0;
    assert.equal((await box.cli("export", "n.ipynb", "--format", "html", "--output", "n.html")).code, 0);
    await page.goto(pathToFileURL(box.path("n.html")).href);
    await assertHarmless(page, "main", witness);
  }, { ...WHOLE_NOTEBOOK, bypassCSP });
}

panelTest(
  "scripts run only on request, and then reach neither the panel, its API nor another server",
  async (panel) => {
    const { page, served } = panel;
    await using witness = startWitness();
    const { url } = witness;
    panel.allowErrors(REFUSED);
    const html = `<p id="report">idle</p><button onclick="location = '${url}/leave'">leave</button><script>
    const load = (tag, src) => new Promise((onload, onerror) =>
      document.body.append(Object.assign(document.createElement(tag), { onload, onerror, src })));
    const attempts = {
      harmless: () => 1,
      parent: () => parent.document.title,
      top: () => top.location.href,
      storage: () => localStorage.length,
      cookie: () => document.cookie,
      api: () => fetch("${served.baseUrl}health", { mode: "no-cors" }),
      asset: () => load("script", "${served.baseUrl}assets/html.js"),
      fetch: () => fetch("${url}/fetch", { mode: "no-cors" }),
      image: () => load("img", "${url}/image"),
      socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket("ws${
      url.slice(4)
    }"), { onopen, onerror })),
      popup: () => open("${url}/popup").closed,
      navigate: () => top.location = "${url}/top",
      token: () => (document.referrer + document.baseURI + name).match(/token/)[0],
    };
    top.postMessage({ failure: "forged" }, "*");
    Promise.all(Object.entries(attempts).map(([name, attempt]) => Promise.try(attempt).then(() => name, () => "")))
      .then((names) => report.textContent = "worked: " + names.join(""));
  </script>`;
    await openCells(panel, showing(display({ "text/html": html })));
    await outputs(page).getByText("idle").waitFor();
    assert.equal(await page.locator("iframe").count(), 0);

    await page.getByRole("button", { name: "Run in a sandbox" }).press("Enter");
    const sandbox = page.frameLocator("iframe").frameLocator("iframe");
    assert.equal(await sandbox.getByText(/^worked/).innerText(), "worked: harmless");
    await Promise.all([
      page.waitForEvent("console", (line) => /frame-src|Framing/.test(line.text())),
      sandbox.getByRole("button").click({ noWaitAfter: true }),
    ]);
    assert.equal(await page.getByText("forged").count(), 0);
    await assertUnvisited(witness, page);
    await outputs(page).getByRole("button", { name: "Stop" }).click();
    await outputs(page).getByText("idle").waitFor();
  },
);

panelTest("a chart's specification can fetch nothing and lead nowhere", async (panel) => {
  const { page } = panel;
  await using witness = startWitness();
  const { url } = witness;
  panel.allowErrors(REFUSED);
  const plotly = {
    data: [{ y: [1, 2], name: `<img src="${url}/name">` }],
    layout: {
      title: { text: `<a href="${url}/link" target="_self">trap</a>` },
      images: [{ source: `${url}/image`, sizex: 1, sizey: 1 }],
    },
    config: { plotlyServerURL: url, topojsonURL: url, showLink: true },
  };
  const map = { data: [{ type: "choropleth", geojson: `${url}/shapes`, locations: ["a"], z: [1] }] };
  const outline = { type: "Polygon", coordinates: [[[0, 0], [0, 9], [9, 9], [0, 0]]] };
  const geojson = { type: "FeatureCollection", features: [{ type: "Feature", id: "a", geometry: outline }] };
  const ownMap = { data: [{ ...map.data[0], geojson }] };
  const values = [{ link: `${url}/href`, image: `${url}/mark` }];
  const linked = {
    data: { values },
    layer: [
      { mark: "image", encoding: { url: { field: "image" } } },
      { mark: "square", encoding: { href: { field: "link" }, tooltip: [{ field: "image" }] } },
    ],
    usermeta: {
      embedOptions: { config: `${url}/config`, patch: `${url}/patch`, actions: true, ast: false, loader: {} },
    },
  };
  const lite = [linked, { data: { url: `${url}/data` }, mark: "point" }, `${url}/spec`];
  await openCells(
    panel,
    showing(
      ...[plotly, map, ownMap].map((spec) => display({ "application/vnd.plotly.v1+json": spec })),
      ...lite.map((spec) => display({ "application/vnd.vegalite.v5+json": spec })),
    ),
  );
  await until(async () => await page.locator("nb-frame [aria-busy=false]").count() === 6);
  const frames = page.locator("nb-frame iframe");
  await frames.nth(0).contentFrame().getByText("trap").dispatchEvent("click");
  await frames.nth(2).contentFrame().locator(".choroplethlocation").waitFor();
  await frames.nth(3).contentFrame().locator(".mark-symbol path").click();
  await page.getByText(`this was not fetched: ${url}/data`).waitFor();
  await page.getByText("a map needs its outlines").waitFor();
  await page.getByText("its specification is not a JSON object").waitFor();
  for (const frame of page.mainFrame().childFrames()) assert.equal(await frame.evaluate("origin"), "null");
  await frames.nth(0).contentFrame().getByText("trap").waitFor();
  await assertUnvisited(witness, page);
}, { viewport: { width: 1200, height: 3000 } });

panelTest("a file name that is markup stays text in a link, the panel and the export", async (panel) => {
  const { page, box } = panel;
  const name = `"><img src=x id=planted onerror=console.error(1)>.ipynb`;
  box.write(name, notebook([markdown("Arrived")]));
  await openCells(panel, markdown(`<a href="${encodeURIComponent(name)}">next</a>`));
  await page.getByRole("link", { name: "next" }).click();
  await page.locator("nb-markdown p", { hasText: "Arrived" }).waitFor();
  await page.locator("nb-files").getByText("id=planted").waitFor();
  assert.equal(await page.locator("#planted").count(), 0);

  assert.equal((await box.cli("export", name, "--format", "html", "--output", "n.html")).code, 0);
  await page.goto(pathToFileURL(box.path("n.html")).href);
  assert.match(await page.title(), /^"><img /);
  assert.equal(await page.locator("#planted").count(), 0);
}, { bypassCSP: true });

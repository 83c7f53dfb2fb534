/** A page under W3C WebDriver, whose own selectors do not reach into shadow roots. Keys and clicks are real ones. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually } from "../browser/waiting.ts";

const KEYS = { Tab: "\uE004", Enter: "\uE006", Shift: "\uE008", Control: "\uE009", Escape: "\uE00C", End: "\uE010" };

async function send(method, url, body) {
  const { value } = await (await fetch(url, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  })).json();
  if (value?.error) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/** Runs in the page. A space goes to descendants, through shadow roots. `text` is a part of the label or the text. */
function findAll(selector, text) {
  const under = (node) =>
    [...node.shadowRoot?.children ?? [], ...node.children].flatMap((child) => [child, ...under(child)]);
  return selector.split(" ")
    .reduce((found, part) => [...new Set(found.flatMap(under))].filter((one) => one.matches(part)), [document])
    .filter((one) =>
      one.checkVisibility({ visibilityProperty: true }) && (!text || (one.ariaLabel ?? one.textContent).includes(text))
    );
}

export class Browser {
  constructor(readonly url, readonly name) {}

  static async open(driver, alwaysMatch) {
    const { sessionId, capabilities } = await send("POST", `${driver}/session`, { capabilities: { alwaysMatch } });
    const browser = new Browser(`${driver}/session/${sessionId}`, capabilities.browserName);
    await browser.post("window/rect", { width: 1200, height: 900 });
    return browser;
  }

  post(command, body = {}) {
    return send("POST", `${this.url}/${command}`, body);
  }

  close() {
    return send("DELETE", this.url);
  }

  evaluate(work, ...args) {
    return this.post("execute/sync", { script: `return (${work})(...arguments)`, args });
  }

  /** Waits for a match, and gives what `work` makes of the first. */
  async read(selector, work, text = "") {
    let value;
    const script = `const [one] = (${findAll})(...arguments); return one ? [(${work})(one)] : []`;
    await eventually(async () => {
      value = await this.post("execute/sync", { script, args: [selector, text] });
      assert.ok(value.length > 0, `Nothing matches ${selector} ${text}`);
    });
    return value[0];
  }

  sees(selector, text) {
    return this.read(selector, () => true, text);
  }

  /** Scrolls to an element, and gives its middle once that has stopped moving. */
  async middleOf(selector, text) {
    let last;
    await eventually(async () => {
      const before = last;
      last = await this.read(selector, (one) => {
        one.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = one.getBoundingClientRect();
        return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
      }, text);
      assert.deepEqual(last, before);
    });
    return last;
  }

  /** Presses at the first point, and lets go at the last. */
  drag(from, ...through) {
    const move = (point) => ({ type: "pointerMove", duration: 0, ...point });
    const actions = [move(from), { type: "pointerDown", button: 0 }, ...through.map(move)];
    return this.post("actions", {
      actions: [{ type: "pointer", id: "mouse", actions: [...actions, { type: "pointerUp", button: 0 }] }],
    });
  }

  async click(selector, text) {
    await this.drag(await this.middleOf(selector, text));
  }

  /** Each is a character, or a chord such as "Shift+Enter". */
  press(...chords) {
    const actions = chords.flatMap((chord) => {
      const keys = chord.split(/\+(?=.)/).map((name) => KEYS[name] ?? name);
      const all = (type, values) => values.map((value) => ({ type, value }));
      return [...all("keyDown", keys), ...all("keyUp", keys.toReversed())];
    });
    return this.post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  async screenshot(name) {
    const folder = Deno.env.get("NOTEBENCH_SCREENSHOTS");
    if (!folder) return;
    const picture = Uint8Array.fromBase64(await send("GET", `${this.url}/screenshot`));
    await Deno.writeFile(join(folder, `${this.name}_${name}.png`), picture);
  }
}

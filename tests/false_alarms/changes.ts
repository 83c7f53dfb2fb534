/** Real changes to seed in a notebook. They know nothing of verify's masks. */
import { parser } from "@lezer/python";

export const textOf = (text) => [text ?? ""].flat().join("");

/** A cell's outputs as stored, less what no run repeats: counts, tracebacks, widgets' ids and the chunks of streams. */
export function rawOutputs({ outputs = [] }) {
  const printed = (name) => outputs.filter((one) => one.name === name).map(({ text }) => textOf(text)).join("");
  const values = outputs.filter(({ name }) => !name).map(({ data, ename, evalue }) => (
    { ...data, "application/vnd.jupyter.widget-view+json": undefined, ename, evalue }
  ));
  return JSON.stringify([printed("stdout"), printed("stderr"), values]);
}

/** Adds one to a number in the code, or a letter to a string. */
export function withChangedLiteral(source, pick) {
  const changes = [];
  parser.parse(source).iterate({
    enter({ name, from, to }) {
      const literal = source.slice(from, to);
      if (name === "Number" && /^[\d.]+$/.test(literal)) changes.push([from, to, Number(literal) + 1]);
      if (name === "String") changes.push([from, to, literal.replace(/^\w?("""|'''|"|')/, "$&Q")]);
    },
  });
  if (changes.length === 0) return source;
  const [from, to, literal] = pick(changes);
  return source.slice(0, from) + literal + source.slice(to);
}

/** The texts of a cell's outputs, each with a way to replace it. */
function textsIn({ outputs = [] }) {
  return outputs.flatMap((output) => {
    const [holder, keys] = output.data
      ? [output.data, Object.keys(output.data).filter((mime) => /^text\/|javascript$|svg/.test(mime))]
      : [output, [output.name ? "text" : "evalue"]];
    return keys.map((key) => ({ text: textOf(holder[key]), set: (text) => holder[key] = text }));
  });
}

/** Changes one match, in a line that a second run gave too: such a line holds nothing that is up to chance. */
function inSteadyLine(pattern, change) {
  return (cell, twin, pick) => {
    const steady = new Set(textsIn(twin).flatMap(({ text }) => text.split("\n")));
    const places = textsIn(cell).flatMap(({ text, set }) =>
      text.split("\n").flatMap((line, at, lines) =>
        // Colours and redrawn text are not seen. The name of ipykernel's temporary file is steady, but no result.
        !steady.has(line) || /\p{Cc}/u.test(line)
          ? []
          : [...line.replace(/\(\d+\.py(?=, line)/, (name) => " ".repeat(name.length)).matchAll(pattern)].map(
            ({ 0: found, index }) => () => {
              const changed = line.slice(0, index) + change(found) + line.slice(index + found.length);
              set(lines.with(at, changed).join("\n"));
            },
          )
      )
    );
    if (places.length > 0) pick(places)();
    return places.length > 0;
  };
}

function swapLines(cell, _twin, pick) {
  const places = textsIn(cell).flatMap(({ text, set }) =>
    text.split("\n").flatMap((line, at, lines) =>
      line.trim() && lines[at + 1]?.trim() && line !== lines[at + 1]
        ? [() => set(lines.toSpliced(at, 2, lines[at + 1], line).join("\n"))]
        : []
    )
  );
  if (places.length > 0) pick(places)();
  return places.length > 0;
}

/** Each changes a cell's stored outputs in place, and says whether it could. `twin` is the cell from a second run. */
export const OUTPUT_CHANGES = {
  "a digit": inSteadyLine(/\d/g, (digit) => (Number(digit) + 1) % 10),
  "a word": inSteadyLine(/\p{L}+/gu, () => "changed"),
  "two lines swapped": swapLines,
  "an output removed": ({ outputs }, _twin, pick) =>
    outputs.length > 0 && outputs.splice(pick([...outputs.keys()]), 1).length > 0,
};

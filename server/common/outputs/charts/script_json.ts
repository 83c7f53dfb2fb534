/** The JSON objects and arrays, separated by commas, that follow the first match of `marker` in a script. */
export function jsonAfter(script: string, marker: RegExp): unknown[] {
  const match = marker.exec(script);
  if (!match) return [];
  const values: unknown[] = [];
  const opening = /[\s,]*(?=[[{])/y;
  opening.lastIndex = match.index + match[0].length;
  while (opening.test(script)) {
    const start = opening.lastIndex;
    opening.lastIndex = endOfValue(script, start);
    try {
      values.push(JSON.parse(script.slice(start, opening.lastIndex)));
    } catch {
      break;
    }
  }
  return values;
}

function endOfValue(script: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < script.length; at++) {
    const character = script[at];
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return script.length;
}

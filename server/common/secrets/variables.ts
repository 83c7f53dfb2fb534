/** Masks a variable's value where its name tells that it is a secret, which no search of the text could. */
import { knownSecrets } from "./known_secrets.ts";
import { maskFor } from "./mask.ts";
import { isSecretVariableName, secretsInVariable } from "./names.ts";

interface Shown {
  readonly name: string;
  readonly type: string;
  readonly value?: string;
  readonly length?: number;
}

/**
 * A string after a dictionary's key, an attribute's name or the first of a pair, as in a list of headers. It may have
 * been cut short, and so lack its end.
 */
const NAMED_STRING =
  /([\w-]+)(['"]: |=|(?<=\(b?['"][\w-]+)['"], )b?(?:'((?:[^'\\…]|\\[^…])*)['…]?|"((?:[^"\\…]|\\[^…])*)["…]?)/g;
/** A user and a password, as HTTP libraries take them. */
const LOGIN = /(?:^|[._])(?:auth|creds|credentials|login)$/i;

function isSecret(name: string, text: string, isStrict: boolean): boolean {
  const plain = name.replaceAll("-", "_");
  return isSecretVariableName(plain) ||
    (isStrict &&
      (/(?:^|\.)(?:pwd?|passw)$/i.test(plain) || secretsInVariable(plain.split(".").at(-1)!, text).includes(text)));
}

/** For the text of a container or an object. */
export function maskMembers(text: string, isStrict: boolean): string {
  return text.replace(NAMED_STRING, (whole, name, separator, single, double) => {
    const value = single ?? double;
    return value && isSecret(name, value, isStrict) ? `${name}${separator}${maskFor(name)}` : whole;
  });
}

/**
 * This covers a password that is a common word, or was typed in another program. Its length goes with it. `isStrict` is
 * for values whose own `__repr__` had no say in what shows. A name such as `token` or `pwd` is then reason enough.
 */
export function maskVariable<Variable extends Shown>(variable: Variable, isStrict: boolean): Variable {
  const { name, type, value } = variable;
  if (value === undefined) return variable;
  const text = /^(?:str|bytes)$/.test(type) && /^b?["'](.+?)["']?$/s.exec(value)?.[1];
  const bareName = name.replace(/^\W+|\W+$/g, "");
  const secret = text && (knownSecrets.nameOf(text) ?? (isSecret(bareName, text, isStrict) && bareName));
  if (secret) return { ...variable, value: maskFor(secret), length: undefined };
  const holdsSecrets = isSecretVariableName(bareName.replace(/s$/i, "")) || LOGIN.test(bareName);
  if (isStrict && holdsSecrets && /^(?:list|tuple|set)$/.test(type) && /['"]/.test(value)) {
    return { ...variable, value: maskFor(bareName), length: undefined };
  }
  const masked = maskMembers(value, isStrict);
  return masked === value ? variable : { ...variable, value: masked };
}

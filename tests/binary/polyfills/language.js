import { Buffer } from "node:buffer";
import crypto from "node:crypto";
import process from "node:process";
import { setImmediate } from "node:timers";

Object.assign(globalThis, { Buffer, process, setImmediate });
process.getBuiltinModule = (name) => ({ "node:crypto": crypto })[name];

Uint8Array.fromBase64 = (text, { alphabet = "base64" } = {}) => {
  const standard = alphabet === "base64" ? text : text.replaceAll("-", "+").replaceAll("_", "/");
  // Buffer would skip what is not base64, where the real function throws.
  const binary = atob(standard);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
};

Uint8Array.prototype.toBase64 = function ({ alphabet = "base64", omitPadding = false } = {}) {
  const standard = Buffer.from(this).toString("base64");
  const text = alphabet === "base64" ? standard : standard.replaceAll("+", "-").replaceAll("/", "_");
  return omitPadding ? text.replace(/=+$/, "") : text;
};

Uint8Array.prototype.toHex = function () {
  return Buffer.from(this).toString("hex");
};

for (const body of [Blob, Request, Response]) {
  body.prototype.bytes = async function () {
    return new Uint8Array(await this.arrayBuffer());
  };
}

URL.parse = (address, base) => URL.canParse(address, base) ? new URL(address, base) : null;
RegExp.escape = (text) => text.replace(/[^\w\u0080-\uffff]/g, (sign) => `\\x${Buffer.from(sign).toString("hex")}`);
Promise.try = (task, ...args) => new Promise((resolve) => resolve(task(...args)));

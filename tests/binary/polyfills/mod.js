/** What the bundle needs of Deno 2.9 and Deno 1.41 lacks. Linux only, and for tests only. */
import "./language.js";
import "./brotli.js";
import "./processes.js";
import "./locks.js";

/** All the tests, in the one process that has the window. The second extension's controller exists from other_kernel.ts on. */
import "./editing.ts";
import "./own_kernel.ts";
import "./around_runs.ts";
import "./other_kernel.ts";
import "./reach.ts";
import "./lifetime.ts";

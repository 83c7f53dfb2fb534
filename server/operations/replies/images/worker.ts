import { Turns } from "../../../common/turns.ts";

/** Tasks take turns, because each may hold hundreds of megabytes of pixels. */
const turns = new Turns();

/**
 * Runs `task` on a thread of its own, so that the host answers meanwhile, and waits for it at most `seconds`.
 * The task travels as source text, which keeps the bundle one file: it may use only its argument and globals.
 */
export function inWorker<Input, Result>(
  task: (input: Input) => Promise<Result>,
  input: Input,
  seconds: number,
): Promise<Result> {
  return turns.take(() => runAlone(task, input, seconds));
}

async function runAlone<Input, Result>(
  task: (input: Input) => Promise<Result>,
  input: Input,
  seconds: number,
): Promise<Result> {
  const source = `onmessage = ({ data }) => (${task})(data).then(
    (result) => postMessage({ result }),
    (error) => postMessage({ reason: error?.message ?? String(error) }),
  );`;
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(source)}`, { type: "module" });
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const deadline = performance.now() + seconds * 1000;
  const giveUp = (): void => reject(new Error(`it took more than ${seconds} s`));
  const timer = setTimeout(giveUp, seconds * 1000);
  worker.onmessage = ({ data }) => {
    if ("result" in data) resolve(data.result);
    // On a busy host, a task that stopped itself at its time limit may be heard before the timer.
    else if (performance.now() >= deadline) giveUp();
    else reject(new Error(data.reason));
  };
  worker.onerror = (event) => {
    // An unhandled worker error would end the whole process.
    event.preventDefault();
    reject(new Error(event.message));
  };
  worker.postMessage(input);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    worker.terminate();
  }
}

/** Answers for calls that cannot be finished, so that a client hears at once and does not wait for its own timeout. */
import { Failure } from "../../common/failure.ts";
import { type Id, INTERNAL_ERROR } from "./json_rpc.ts";

/** The official client tries twice, and then waits in silence. On Windows a new host takes over a second. */
const RESUME_MS = 2_000;

export function failureFor(
  id: Id,
  failure: Failure,
): { jsonrpc: "2.0"; id: Id; error: { code: number; message: string } } {
  return { jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message: String(failure) } };
}

/** A client asks to resume a stream that breaks only if it has had an event with an id. This one names the request. */
export function withEventId(response: Response, id: Id): Response {
  const event = `id: ${encodeURIComponent(JSON.stringify(id))}\nretry: ${RESUME_MS}\ndata: \n\n`;
  const start = (stream: TransformStreamDefaultController): void => stream.enqueue(new TextEncoder().encode(event));
  return new Response(response.body!.pipeThrough(new TransformStream({ start })), response);
}

export function answerResumption(eventId: string): Response {
  let id: Id;
  try {
    id = JSON.parse(decodeURIComponent(eventId));
  } catch {
    return new Response("That is not the id of an event.", { status: 400 });
  }
  const failure = new Failure(
    "host_unavailable",
    "The connection broke during this call, which was not repeated. If it started a run, wait_for_run follows that.",
  );
  const body = `data: ${JSON.stringify(failureFor(id, failure))}\n\n`;
  return new Response(body, { headers: { "content-type": "text/event-stream", "cache-control": "no-store" } });
}

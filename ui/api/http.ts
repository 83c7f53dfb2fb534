/// <reference lib="dom" />
import type { FailureCode, PersonWording } from "../../server/common/failure.ts";

export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly code: FailureCode | "offline" | "unauthorized" | "forbidden";
  readonly forPerson?: PersonWording;

  constructor(code: ApiError["code"], message: string, forPerson?: PersonWording) {
    super(message);
    this.code = code;
    this.forPerson = forPerson;
  }
}

async function request(url: URL, init: RequestInit): Promise<Response> {
  let response: Response;
  try {
    response = await fetch(url, { cache: "no-store", ...init });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new ApiError("offline", "notebench cannot be reached.");
  }
  if (response.ok) return response;
  // What is not in our own form comes from a proxy that could not reach the host.
  const { error } = await response.json().catch(() => ({}));
  const { code = "offline", message = `The server answered with status ${response.status}.`, forPerson } = error ?? {};
  throw new ApiError(code, message, forPerson);
}

/** Requests to the routes under `api/`. One that fails throws an `ApiError`. */
export class Http {
  readonly #baseUrl: URL;
  readonly #headers: Record<string, string>;

  constructor(baseUrl: string, headers: Record<string, string> = {}) {
    this.#baseUrl = new URL(baseUrl.replace(/\/?$/, "/"), document.baseURI);
    this.#headers = headers;
  }

  urlOf(route: string): URL {
    return new URL(`api/${route}`, this.#baseUrl);
  }

  get(route: string, signal?: AbortSignal): Promise<Response> {
    return request(this.urlOf(route), { headers: this.#headers, signal });
  }

  post(route: string, body: unknown, signal?: AbortSignal, more: Record<string, string> = {}): Promise<Response> {
    const headers = { ...this.#headers, ...more, "content-type": "application/json" };
    return request(this.urlOf(route), { method: "POST", headers, body: JSON.stringify(body), signal });
  }
}

// Requests to one server: its address, the token, time limits, retries and paging.

import { gatewayError, noAnswerError, responseError, TurnkeepError } from "./error.js";
import { Backoff } from "./retry.js";
/** @import { RetryOptions } from "./retry.js" */
/** @import { Query } from "./types.js" */

/** @typedef {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} Method */

/**
 * Settings for one call. Given to the constructor, they hold for every call.
 * @typedef {object} TransportOptions
 * @property {string | null | (() => string | null | undefined)} [token] The player's token, or a function that gives it before each attempt.
 * @property {number} [timeoutMs] The wait for an answer. 15,000 by default, and more for searches, files and streams.
 * @property {(response: Response, token: string | undefined) => void} [onResponse] Called with each answer, before its body is read.
 */
/** @typedef {TransportOptions & RetryOptions} CallOptions */

/**
 * @typedef {object} RequestParts
 * @property {Query} [query]
 * @property {object} [body] The request's body. A `Blob` is sent as it is, and anything else as JSON.
 * @property {"json" | "text" | "blob"} [as] How to read the answer. JSON by default.
 * @property {boolean} [repeatable] Whether the request may safely be applied twice. By default, all but a POST without `version`.
 */
/** @typedef {CallOptions & RequestParts} RequestOptions */

const TIMEOUT_MS = 15_000;
const FILE_TIMEOUT_MS = 150_000;
/** How long a stream may be silent: two of its heartbeats, and some slack. */
const SILENCE_MS = 35_000;

/** One attempt at a request, which is cut off if any step of it takes too long. */
class Attempt {
  #controller = new AbortController();
  #url;
  #options;

  /**
   * @param {string} url
   * @param {RequestOptions} options
   */
  constructor(url, options) {
    options.signal?.throwIfAborted();
    this.#url = url;
    this.#options = options;
    options.signal?.addEventListener("abort", this.close);
  }

  close = () => {
    this.#options.signal?.removeEventListener("abort", this.close);
    this.#controller.abort();
  };

  /**
   * @template T
   * @param {Promise<T>} step
   */
  async inTime(step) {
    const { timeoutMs, signal } = this.#options;
    const timer = setTimeout(() => this.#controller.abort(new Error(`nothing came for ${timeoutMs} ms`)), timeoutMs);
    try {
      return await step;
    } catch (error) {
      signal?.throwIfAborted();
      throw noAnswerError(this.#url, error);
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {Method} method
   * @returns {Promise<Response>} The answer, if its status is 2xx.
   */
  async send(method) {
    const { body, token: source, onResponse } = this.#options;
    const token = (typeof source === "function" ? source() : source) || undefined;
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    const isJson = body !== undefined && !(body instanceof Blob);
    if (isJson) headers.set("Content-Type", "application/json");
    const init = { method, headers, body: isJson ? JSON.stringify(body) : body, signal: this.#controller.signal };
    const response = await this.inTime(fetch(this.#url, init));
    onResponse?.(response, token);
    if (!response.ok) throw await this.inTime(responseError(response));
    return response;
  }
}

export class Connection {
  /**
   * @param {string | URL} url The server's address, with its path if it has one.
   * @param {CallOptions} [options]
   */
  constructor(url, { token, ...defaults } = {}) {
    this.url = String(url).replace(/\/+$/, "");
    if (!/^https?:\/\/[^/]/i.test(this.url)) throw new TypeError(`the server's URL must start with http:// or https://, unlike "${url}"`);
    this.token = token;
    this.defaults = defaults;
  }

  /**
   * @param {string} path
   * @param {RequestOptions} options
   * @param {number} timeoutMs The time limit, if the options have none.
   */
  #attempt(path, options, timeoutMs) {
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(options.query ?? {})) {
      if (value != null) url.searchParams.set(name, String(value));
    }
    const token = options.token === undefined ? this.token : options.token;
    // The time for which the server is asked to wait does not count against its answer.
    const waitMs = 1000 * Math.max(Number(options.query?.wait) || 0, 0);
    return new Attempt(url.href, { ...options, token, timeoutMs: (options.timeoutMs ?? timeoutMs) + waitMs });
  }

  /**
   * Calls any route. A temporary failure is retried, unless that could apply the request twice.
   * @param {Method} method
   * @param {string} path The route's path, such as `/v1/kinds`.
   * @param {RequestOptions} [options]
   * @returns {Promise<any>} The answer's body, or null after a 204.
   */
  async request(method, path, options = {}) {
    const settings = { ...this.defaults, ...options };
    const { body, as = "json", repeatable = method !== "POST" || Reflect.get(body ?? {}, "version") != null } = settings;
    const backoff = new Backoff(settings);
    let mayHaveApplied = false;
    for (;;) {
      const attempt = this.#attempt(path, settings, body instanceof Blob || as === "blob" ? FILE_TIMEOUT_MS : TIMEOUT_MS);
      try {
        const response = await attempt.send(method);
        if (response.status === 204) return null;
        if (as === "blob") return await attempt.inTime(response.blob());
        const text = await attempt.inTime(response.text());
        return as === "text" ? text : parseJson(text, response);
      } catch (error) {
        if (error instanceof TurnkeepError) mayHaveApplied = error.mayHaveApplied ||= mayHaveApplied;
        if (mayHaveApplied && !repeatable) throw error;
        await backoff.wait(error);
      } finally {
        attempt.close();
      }
    }
  }

  /**
   * Yields every item of a list, and fetches each page when it is needed.
   * @param {string} path
   * @param {Query} [query] The list's query, whose `limit` is the size of a page. Only the first page has its `wait`.
   * @param {CallOptions} [options]
   * @returns {AsyncGenerator<any>}
   */
  async *list(path, query = {}, options = {}) {
    let { cursor, wait } = query;
    do {
      const page = await this.request("GET", path, { ...options, query: { limit: 100, ...query, cursor, wait } });
      yield* page.items;
      [cursor, wait] = [page.next_cursor, undefined];
    } while (cursor);
  }

  /**
   * Yields the lines of one streamed answer, and throws `no_answer` if it falls silent or is cut. It does not retry.
   * @param {string} path
   * @param {string} mediaType The content type that the route answers with.
   * @param {RequestOptions} options
   * @returns {AsyncGenerator<string>}
   */
  async *lines(path, mediaType, options) {
    const attempt = this.#attempt(path, { ...this.defaults, ...options }, SILENCE_MS);
    try {
      const response = await attempt.send("GET");
      if (response.status === 204 || !response.body) return;
      if (!response.headers.get("Content-Type")?.startsWith(mediaType)) throw gatewayError(response);
      const reader = response.body.getReader();
      const decoder = new TextDecoder();
      let unfinished = "";
      for (;;) {
        const { done, value } = await attempt.inTime(reader.read());
        if (done) break;
        const lines = decoder.decode(value, { stream: true }).split("\n");
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? "";
        yield* lines;
      }
      if (unfinished) throw noAnswerError(response.url, "the stream ended within a line");
    } finally {
      attempt.close();
    }
  }
}

/**
 * @param {string} text
 * @param {Response} response
 */
function parseJson(text, response) {
  try {
    return JSON.parse(text);
  } catch {
    throw gatewayError(response);
  }
}

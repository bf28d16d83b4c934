// A gateway that fails on demand, for the tests of both libraries. It serves a server's routes under /games.
// Usage: node proxy.js SERVER_URL. It prints its own URL. PUT /faults sets the faults to come, and GET lists those left.

import { createServer } from "node:http";
import { buffer, json } from "node:stream/consumers";

const PREFIX = "/games";
const server = process.argv[2];

/** Each is `{on, does, times?, ...details}`. The first whose `on` matches "METHOD path" handles a request. */
let faults = [];

const answer = (response, status, type, body, headers) => response.writeHead(status, { "Content-Type": type, ...headers }).end(body);
const htmlPage = (response, status) => answer(response, status, "text/html", "<h1>A page of the gateway's own</h1>");
const problem = ({ status, code }) => ({ status, code, title: "Refused", detail: "a fault that the test asked for" });

/** Passes on the first `lines` lines of a stream, and gives what had arrived beyond them. */
async function relayLines(upstream, response, lines = Infinity) {
  response.writeHead(upstream.status, { "Content-Type": upstream.headers.get("Content-Type") ?? "" }).flushHeaders();
  let rest = "";
  for await (const text of upstream.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    rest += text;
    for (let end; lines > 0 && (end = rest.indexOf("\n") + 1); lines--) {
      response.write(rest.slice(0, end));
      rest = rest.slice(end);
    }
    if (lines === 0 && rest) break;
  }
  return rest;
}

/** Hangs up once all that was written has gone out. */
const cut = (response) => response.socket?.end();

const HANDLERS = {
  pass: async (forward, response) => response.end(await relayLines(await forward(), response)),
  "drop the request": (_, response) => cut(response),
  // With `body`, the request is lost too, and another device sends that in its place.
  "drop the answer": (forward, response, { body }) => forward(body && JSON.stringify(body)).then(() => cut(response)),
  "hold the answer": (forward) => forward(),
  "lose the answer in a 502": (forward, response) => forward().then(() => htmlPage(response, 502)),
  "send HTML": (_, response, { status }) => htmlPage(response, status),
  "send JSON": (_, response, { status }) =>
    answer(response, status, "application/json", "{\"code\": \"upstream\", \"message\": \"Bad gateway\"}"),
  refuse: (_, response, fault) =>
    answer(response, fault.status, "application/problem+json", JSON.stringify(problem(fault)), { "Retry-After": fault.retry_after ?? 0 }),
  async "fail the first item"(forward, response, fault) {
    const { items: [first, ...others] } = await (await forward()).json();
    answer(response, 200, "application/json", JSON.stringify({ items: [{ game: first.game, error: problem(fault) }, ...others] }));
  },
  stall: async (forward, response, { lines }) => relayLines(await forward(), response, lines),
  cut: async (forward, response, { lines }) => relayLines(await forward(), response, lines).then(() => cut(response)),
  "end cleanly": async (forward, response, { lines }) => relayLines(await forward(), response, lines).then(() => response.end()),
  "end within a line": async (forward, response, { lines }) =>
    response.end((await relayLines(await forward(), response, lines)).slice(0, 9)),
  "end with HTML": async (forward, response, { lines }) => relayLines(await forward(), response, lines).then(() => response.end("<hr>\n")),
  async "break off"(forward, response, fault) {
    await relayLines(await forward(), response, fault.lines);
    response.write(`${JSON.stringify({ error: problem(fault), game: fault.game ?? null })}\n`);
    cut(response);
  },
};

function takeFault({ method, url }) {
  const fault = faults.find(({ on }) => new RegExp(on).test(`${method} ${url}`));
  if (fault && --fault.times === 0) faults.splice(faults.indexOf(fault), 1);
  return fault ?? { does: "pass" };
}

const proxy = createServer(async (request, response) => {
  const { method, url, headers: { authorization } } = request;
  if (url === "/faults") {
    if (method === "PUT") faults = (await json(request)).map((fault) => ({ times: 1, ...fault }));
    return answer(response, 200, "application/json", JSON.stringify(faults));
  }
  if (!url.startsWith(`${PREFIX}/`)) return htmlPage(response, 404);
  const sent = method === "GET" ? undefined : await buffer(request);
  const gone = new AbortController();
  response.on("close", () => gone.abort());
  const forward = (body = sent) =>
    fetch(server + url.slice(PREFIX.length), { method, body, headers: authorization ? { authorization } : {}, signal: gone.signal });
  const fault = takeFault(request);
  const handle = HANDLERS[fault.does].bind(null, forward, response, fault);
  try {
    await handle();
  } catch {
    response.destroy();
  }
});
proxy.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${proxy.address().port}${PREFIX}`));

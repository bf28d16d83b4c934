// The server's time of day, for a device whose own is wrong.

/** The least clock difference worth noting, since a `Date` header is cut to the second and takes a while to arrive. */
const TOLERANCE_MS = 1500;

let offset = 0;

/** @param {Response} response An answer of the server that has just arrived. */
export function noteServerTime(response) {
  const seen = Date.parse(response.headers.get("Date") ?? "") + 500 - Date.now();
  if (Math.abs(seen - offset) > TOLERANCE_MS) offset = seen;
}

export function serverNow() {
  return Date.now() + offset;
}

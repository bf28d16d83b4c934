// A short result to share, which gives away nothing of a deal.

import { sitePath } from "../lib/address.js";
import { call } from "../lib/api.js";
import { copyable } from "../ui/copy.js";
import { describeResult } from "./result.js";

/**
 * The contest's name, the visitor's result and a link, a line each. Null if the visitor is not in the standings.
 * @param {string} id The contest's id.
 */
export async function shareText(id) {
  const contest = await call("GET", `/v1/contests/${id}`);
  const result = await describeResult(contest);
  const title = contest.repeat ? `${contest.name}, ${contest.opens_at.slice(0, "YYYY-MM-DD".length)}` : contest.name;
  return result && [title, result, location.origin + sitePath(`/contests/${contest.id}`)].join("\n");
}

/** @param {string} text */
export function createShare(text) {
  return copyable(text, "Copy my result");
}

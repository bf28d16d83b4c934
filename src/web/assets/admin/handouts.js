// The links that sign entrants in at their contest's page, to copy, scan or print.

import { drawQrCode } from "../account/qr.js";
import { sitePath } from "../lib/address.js";
import { html } from "../lib/dom.js";
import { copyable } from "../ui/copy.js";
import { exactInput, field, InputError } from "../ui/forms.js";
import { admin } from "./shared/client.js";

/** @typedef {{name: string, token?: string}} Holder */

const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/;

/** The site's address as entrants reach it, which need not be the admin's own. */
const address = exactInput({ type: "url", value: location.origin + sitePath("/") });

export const addressField = field("The site's address, for the links", address);

/** @type {(series: string, token: string) => string} An entrant's link. The token is in the fragment, which reaches no server's log. */
export function linkFor(series, token) {
  const site = address.value.trim().replace(/\/+$/, "");
  if (!/^https?:\/\/[^\s#?]+$/.test(site)) throw new InputError("Write the site's address as in http://192.168.1.20:8080.");
  return `${site}/contests/${series}#token=${token}`;
}

/**
 * @param {{series: string, name: string}} contest
 * @param {string} name
 * @param {string} token
 */
async function drawHandout(contest, name, token) {
  const link = linkFor(contest.series, token);
  const { qr } = await admin("POST", "/v1/admin/qr", { text: link });
  return html("li", { class: "stack" }, html("h3", {}, html("bdi", {}, name)),
    html("p", { class: "muted" }, "Your link to ", html("bdi", {}, contest.name), ". Keep it to yourself: whoever has it can play as you."),
    drawQrCode(qr, `QR code of the link for ${name}`), copyable(link, "Copy the link"));
}

/**
 * Shows a card for each entrant whose token this tab has. A printed page holds only those.
 * @param {{series: string, name: string}} contest
 * @param {Holder[]} entrants
 */
export async function showHandouts(contest, entrants) {
  const cards = [];
  for (const { name, token } of entrants) if (token) cards.push(await drawHandout(contest, name, token));
  const dialog = html("dialog", { class: "admin-handouts", "aria-label": "Links" });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.append(
    html("div", { class: "stack" },
      html("div", { class: "row" }, html("button", { class: "primary", onclick: () => print() }, "Print"),
        html("button", { onclick: () => dialog.close() }, "Close")),
      LOOPBACK.test(address.value) &&
        html("p", { class: "error" },
          "These links work only on this computer. For other devices, change the site's address above the table."),
      html("ul", {}, ...cards)),
  );
  document.body.append(dialog);
  dialog.showModal();
}

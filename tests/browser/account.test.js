// A player's name, devices, sign-in and data.

import assert from "node:assert/strict";
import { test } from "node:test";

import { logIn, useProvider } from "./provider.js";
import { press, useSite } from "./site.js";
import { answer, loseNextAnswer, playerOn, savedBy } from "./visitors.js";

const provider = await useProvider(() => site.url);
const site = useSite(provider.flags);

const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();
const statusOf = async (path, token) => (await fetch(site.url + path, { headers: token && { Authorization: `Bearer ${token}` } })).status;

async function guestWithGame(name) {
  const player = await site.api("/v1/players", { name });
  return { ...player, game: await site.api("/v1/games", { kind: "2048", moves: "ldru" }, player.token) };
}

async function submit(page, label, text) {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
}

test("a name is taken despite spaces, a clash and lost answers", async () => {
  await site.api("/v1/players", { name: "grace" });
  const page = await site.visit("/you", { expected: /409|ERR_FAILED/ });
  await page.getByLabel("Your name").waitFor();
  await site.look(page, "you");
  await submit(page, "Your name", "   ");
  await page.getByText("more than spaces").waitFor();
  await submit(page, "Your name", "GRACE");
  await page.getByText("Another player has that name").waitFor();

  await page.evaluate(() => localStorage.clear());
  await loseNextAnswer(page, "POST", "**/v1/players");
  await loseNextAnswer(page, "PATCH", "**/v1/players/me");
  await submit(page, "Your name", "Ada");
  await heading(page, "Ada");
  assert.equal((await site.api("/v1/players/me", undefined, (await playerOn(page)).token)).name, "Ada");
});

test("a second device is linked after a question, sees a rename, and is signed out", async () => {
  const [bo, other] = [await guestWithGame("Bo"), await guestWithGame("Left behind")];
  const laptop = await site.visitAs(bo, `/players/${bo.id}`);
  await laptop.clock.install();
  await laptop.getByText("Your devices").click();
  const [response] = await Promise.all([laptop.waitForResponse("**/link"), press(laptop, "Link another device")]);
  const { code, url, qr } = await response.json();
  const drawn = await laptop.locator(".qr-code path").evaluate(
    (path, rows) => rows.map((row, y) => [...row].map((_, x) => Number(path.isPointInFill({ x: x + 0.5, y: y + 0.5 }))).join("")),
    qr,
  );
  assert.deepEqual(drawn, qr);
  const shownCode = laptop.locator(".link-code");
  const usedCode = await shownCode.textContent();
  assert.equal(usedCode.replace("-", ""), code);
  await site.look(laptop, "account");

  const phone = await site.visitAs(other, url, { expected: /401/ });
  await phone.getByRole("dialog", { name: /Switch to .Bo/ }).getByText(/Left behind.*stay behind/).waitFor();
  assert.equal(phone.url(), `${site.url}/you`);
  await laptop.clock.runFor(3000);
  await laptop.getByText("Another device has opened the code").waitFor();
  await Promise.all([phone.waitForResponse("**/sessions/*"), answer(phone, "Cancel")]);
  await laptop.clock.runFor(3000);
  await laptop.getByText("The other device is not linked").waitFor();
  assert.equal((await site.api("/v1/players/me/sessions", undefined, bo.token)).items.length, 1);
  await press(phone, "Continue");
  await phone.getByText("That code is wrong, used").waitFor();
  assert.equal((await playerOn(phone)).id, other.id);
  await press(laptop, "Link another device");
  await submit(phone, "Link code or token", (await shownCode.filter({ hasNotText: usedCode }).textContent()).toLowerCase());
  await answer(phone, "Switch");
  await heading(phone, "Bo");
  await laptop.clock.runFor(3000);
  await laptop.getByText("Another device has opened the code").waitFor();

  await submit(phone, "Your name", "Bo B.");
  await heading(phone, "Bo B.");
  await laptop.reload();
  await laptop.locator("#you", { hasText: "Bo B." }).waitFor();
  await laptop.getByText("Your devices").click();
  await laptop.getByRole("button", { name: "Sign out the device added" }).click();
  await answer(laptop, "Sign out");
  await laptop.getByText("Another device or a program").waitFor({ state: "detached" });
  await phone.goto("/you");
  await phone.getByRole("button", { name: "Take this name" }).waitFor();
});

test("a token outlives the browser that used it, whose player downloads their data and is purged", async () => {
  const cy = await guestWithGame("Cy");
  const page = await site.visit("/you", { expected: /401/ });
  await submit(page, "Link code or token", "tk_mistyped");
  await page.getByText("token is unknown").waitFor();
  await submit(page, "Link code or token", ` "${cy.token}" `);
  await heading(page, "Cy");
  await page.getByText("Your devices").click();
  await press(page, "Sign out this device");
  await answer(page, "Sign out");
  await page.getByRole("button", { name: "Take this name" }).waitFor();
  await submit(page, "Link code or token", cy.token);
  await heading(page, "Cy");
  await page.goto((await site.api("/v1/players/me/link", {}, cy.token)).url);
  await heading(page, "Cy");
  assert.equal((await site.api("/v1/players/me/sessions", undefined, cy.token)).items.length, 2);

  await page.getByText("Your data").click();
  const lines = (await savedBy(page, "Download my data")).trim().split("\n");
  assert.deepEqual(lines.map((line) => JSON.parse(line).id), [cy.id, cy.game.id]);
  await press(page, "Erase me");
  await page.getByLabel("Purge").check();
  await answer(page, "Erase");
  await page.getByText("Your player is erased").waitFor();
  assert.deepEqual([await statusOf("/v1/players/me", cy.token), await statusOf(`/v1/games/${cy.game.id}`)], [401, 404]);
});

test("a guest who signs in keeps their player, and a second guest is told first that nothing is merged", async () => {
  const [di, second] = [await guestWithGame("Di"), await guestWithGame("Second guest")];
  const laptop = await site.visitAs(di, "/you", { alsoFrom: provider.url });
  await logIn(laptop, "di@example.org");
  await laptop.getByText("You are signed in").waitFor();
  assert.equal((await playerOn(laptop)).id, di.id);
  assert.ok(await laptop.locator("#sign-in").isHidden());
  assert.equal((await site.api("/v1/players/me/sessions", undefined, (await playerOn(laptop)).token)).items.length, 1);

  const phone = await site.visitAs(second, `/players/${second.id}`, { alsoFrom: provider.url });
  await logIn(phone, "di@example.org");
  await phone.getByText(/Second guest.*not merged/).waitFor();
  assert.equal(phone.url(), `${site.url}/you`);
  assert.equal((await playerOn(phone)).id, second.id);
  await site.look(phone, "signing-in");
  await press(phone, "Sign in");
  await heading(phone, "Di");
  assert.equal((await site.api("/v1/players/me", undefined, second.token)).signed_in, false);
  assert.deepEqual((await site.api(`/v1/games?player=${di.id}`)).items.map(({ id }) => id), [di.game.id]);
});

test("a newcomer who signs in is asked for a name, returns to their contest, and after signing out must log in again", async () => {
  const page = await site.visit("/contests/daily-2048?who=people", { alsoFrom: provider.url });
  await logIn(page, "flo@example.org");
  await heading(page, "You are signed in");
  await site.look(page, "sign-in-name");
  await submit(page, "Your name", "Flo");
  await page.waitForURL("**/contests/daily-2048?who=people");
  await page.locator("#you", { hasText: "Flo" }).click();
  await page.getByText("Your devices").click();
  await press(page, "Sign out this device");
  await answer(page, "Sign out");
  await page.getByRole("button", { name: "Take this name" }).waitFor();

  await logIn(page, "flo@example.org");
  await heading(page, "Flo");
});

test("a guest keeps their token when their ID token is refused", async () => {
  const ed = await guestWithGame("Ed");
  const page = await site.visitAs(ed, "/", { alsoFrom: provider.url, expected: /401/ });
  await page.route("**/v1/sessions", (route) => route.continue({ postData: { id_token: "not.a.token" } }));
  await logIn(page, "ed@example.org");
  await page.getByRole("link", { name: "Sign in again" }).waitFor();
  assert.equal((await playerOn(page)).token, ed.token);
});

async function signOutElsewhere({ token }) {
  const { items: [{ id }] } = await site.api("/v1/players/me/sessions", undefined, token);
  assert.ok(
    (await fetch(`${site.url}/v1/players/me/sessions/${id}`, { method: "DELETE", headers: { Authorization: `Bearer ${token}` } })).ok,
  );
}

test("a tab that was signed out from elsewhere says so, and makes no new player unasked", async () => {
  const gone = await guestWithGame("Gone");
  await site.api(`/v1/games/${gone.game.id}/resign`, {}, gone.token);
  const page = await site.visitAs(gone, "/you", { expected: /401/ });
  await page.getByLabel("Your name").waitFor();
  const result = await page.context().newPage();
  await result.goto(`/games/${gone.game.id}`);
  await result.getByRole("button", { name: "Play again" }).waitFor();
  await signOutElsewhere(gone);

  // The first attempt finds the token dead, and the second finds none.
  for (const name of ["Once", "Twice"]) {
    await submit(page, "Your name", name);
    await page.getByText("This device has been signed out").waitFor();
  }
  await page.locator("#you", { hasText: "You" }).waitFor();
  await site.look(page, "signed-out");
  await press(result, "Play again");
  await result.getByText("This device has been signed out").waitFor();
  assert.equal(await playerOn(page), null);

  await page.reload();
  await submit(page, "Your name", "Anew");
  await heading(page, "Anew");
});

test("an account's page does not go on showing one player while it would act as another", async () => {
  const [first, second] = [await guestWithGame("First"), await guestWithGame("Second")];
  const page = await site.visitAs(first, "/you");
  await page.getByLabel("Your name").waitFor();
  const other = await page.context().newPage();
  await other.goto("/you");
  await other.getByText("Switch to another player").click();
  await submit(other, "Link code or token", second.token);
  await answer(other, "Switch");
  await page.waitForFunction(() => document.querySelector("#account input")?.value === "Second");
  assert.equal((await playerOn(page)).id, second.id);
});

// What the tests of the designer and of packs share.

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const choose = (page, name) => page.getByRole("radio", { name }).check();
export const sees = (page, text) => page.getByText(text).waitFor();

/** The open draft's name, author and levels, as the browser has stored them. */
export function storedContent(page) {
  return page.evaluate(() => {
    const [kind, id] = [location.pathname.split("/").pop(), new URLSearchParams(location.search).get("draft")];
    return JSON.parse(localStorage.getItem(`turnkeep.drafts.${kind}.${id}`)).content;
  });
}

export const drawnMap = async (page) => (await storedContent(page)).levels[0].map;

export async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function fill(page, label, text) {
  const field = page.getByLabel(label, { exact: true });
  await field.fill(text);
  await field.blur();
}

/** Presses at the first point and lets go at the last. A square's middle has whole coordinates. */
export async function stroke(page, ...points) {
  const map = page.getByRole("application", { name: "Map" });
  await map.scrollIntoViewIfNeeded();
  const box = await map.boundingBox();
  const unit = box.width / Number(await page.getByLabel("Width").inputValue());
  for (const [index, [x, y]] of points.entries()) {
    await page.mouse.move(box.x + (x + 0.5) * unit, box.y + (y + 0.5) * unit);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

export async function startPlaytest(page) {
  await button(page, "Playtest").click();
  await page.locator(".board[data-version='0']").waitFor();
}

/** The packs of a page's player, newest first. */
export async function packsOf(site, page) {
  const { id } = await page.evaluate(() => JSON.parse(localStorage.getItem("turnkeep.me")));
  return (await site.api(`/v1/packs?uploader=${id}&sort=newest`)).items;
}

/** The next new pack reaches the server, and its answer does not come back. */
export function loseNextAnswer(page) {
  return page.route(/\/v1\/packs\?kind=/, async (route) => {
    await route.fetch();
    await route.abort();
  }, { times: 1 });
}

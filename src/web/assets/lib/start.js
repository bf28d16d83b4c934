// Starts a page's module. Until that has run, the server's notice that the page has not loaded stays in place.

/** @param {HTMLLinkElement} link A link to one of the site's own style sheets, none of which is empty. */
function hasLoaded({ sheet }) {
  try {
    return Boolean(sheet?.cssRules.length);
  } catch {
    // Chromium refuses to read a sheet whose request was cut off.
    return false;
  }
}

/** @param {Record<string, () => Promise<unknown>>} pages What runs each page, by the name that the server gives it. */
export async function startPage(pages) {
  await pages[document.body.dataset.page ?? ""]?.();
  const styles = [...document.querySelectorAll("link")].filter(({ rel, href }) => rel === "stylesheet" && href.includes("/assets/"));
  if (styles.every(hasLoaded)) document.getElementById("not-loaded")?.remove();
}

// What the server's page says about the kind of game, and that kind's script.

export const app = /** @type {HTMLElement} */ (document.getElementById("app"));

export const kind = {
  id: app.dataset.kind ?? "",
  isSolo: app.dataset.seats === "1",
  hasLevels: "levels" in app.dataset,
};

/** @type {import("../lib/types.js").GameScript} */
export const script = await import(app.dataset.script ?? "");

export const words = script.words ?? { undo: "Undo", redo: "Redo" };

// What only a few of a browser's tabs may hold at once, since it has only six HTTP/1 connections to a site.
// Web Locks would not do: plain HTTP has none, and the tab in use has to come first.

const RENEW_MS = 20_000;
/** How long the claim of a tab that has crashed stands. The timers of a hidden tab may run only once a minute. */
const LAPSE_MS = 130_000;

/** @param {string} name */
function openChannel(name) {
  try {
    return new BroadcastChannel(`turnkeep.${name}`);
  } catch {
    // A browser that blocks storage may refuse it, and each tab then goes by itself.
    return null;
  }
}

/** One tab's claim on something that is held by the tabs which were last opened, shown or focused. */
export class Share {
  #id = Math.random();
  #holders;
  #channel;
  /** @type {number | null} When this tab made its claim, or null if it has none. */
  #since = null;
  /** @type {Map<number, {since: number | null, heardAt: number}>} */
  #others = new Map();
  #change = new AbortController();
  #closing = new AbortController();
  isHeld = false;

  /**
   * @param {string} name
   * @param {{holders: number, whileHidden: boolean}} terms How many tabs may hold it, and whether one that is out of sight may.
   */
  constructor(name, { holders, whileHidden }) {
    const { signal } = this.#closing;
    const claim = () => this.#tell(document.hidden && !whileHidden ? null : Date.now() + this.#id);
    this.#holders = holders;
    this.#channel = openChannel(name);
    this.#channel?.addEventListener("message", ({ data: { id, since } }) => {
      this.#others.set(id, { since, heardAt: Date.now() });
      this.#decide();
    });
    addEventListener("focus", claim, { signal });
    addEventListener("pagehide", () => this.#tell(null), { signal });
    document.addEventListener("freeze", () => this.#tell(null), { signal });
    document.addEventListener("resume", claim, { signal });
    document.addEventListener("visibilitychange", () => !(document.hidden && whileHidden) && claim(), { signal });
    const timer = setInterval(() => this.#since !== null && this.#tell(this.#since), RENEW_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    claim();
  }

  /** A signal that is aborted when `isHeld` next changes. */
  get changed() {
    return this.#change.signal;
  }

  close() {
    this.#tell(null);
    this.#closing.abort();
    this.#channel?.close();
  }

  /** @param {number | null} since */
  #tell(since) {
    this.#since = since;
    this.#channel?.postMessage({ id: this.#id, since });
    this.#decide();
  }

  #decide() {
    for (const [id, { since, heardAt }] of this.#others) if (since === null || Date.now() - heardAt > LAPSE_MS) this.#others.delete(id);
    const own = this.#since;
    const isHeld = own !== null && [...this.#others.values()].filter(({ since }) => Number(since) > own).length < this.#holders;
    if (isHeld === this.isHeld) return;
    const change = this.#change;
    [this.isHeld, this.#change] = [isHeld, new AbortController()];
    change.abort();
  }
}

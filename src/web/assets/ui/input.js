// Keys and gestures.

const SWIPE_PIXELS = 24;
const DOUBLE_TAP_MS = 350;

/**
 * Listens for keys, except while they belong to a field, a dialog or the browser.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} bindings The action for each `KeyboardEvent.key`, in lower case.
 */
export function bindKeys(bindings) {
  addEventListener("keydown", (event) => {
    const action = bindings[event.key?.toLowerCase()];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    // Space presses whatever has the focus.
    const owners = event.key === " " ? "input, select, textarea, button, summary" : "input, select, textarea";
    if (document.querySelector("dialog[open]") || document.activeElement?.matches(owners)) return;
    event.preventDefault();
    action(event);
  });
}

/**
 * @param {HTMLElement} surface
 * @param {{onSwipe?: (direction: string) => void, onDoubleTap?: () => void}} listeners
 */
export function bindGestures(surface, { onSwipe, onDoubleTap }) {
  /** @type {PointerEvent | null} */
  let press = null;
  let lastTapAt = -Infinity;
  let wasSwipe = false;

  surface.classList.toggle("swiped", Boolean(onSwipe));
  surface.addEventListener("pointerdown", (event) => {
    press = event.isPrimary && event.button === 0 ? event : null;
    wasSwipe = false;
  });
  // A drag with the mouse ends in a click, which a board must not take for a tap.
  surface.addEventListener("click", (event) => wasSwipe && event.detail > 0 && event.stopPropagation(), { capture: true });
  // Unless this is cancelled, Chromium starts a fling after a quick swipe, and the next tap only stops that.
  surface.addEventListener("touchmove", (event) => {
    if (wasSwipe && event.touches.length === 1 && event.cancelable) event.preventDefault();
  }, { passive: false });
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    press = null;
    lastTapAt = -Infinity;
    wasSwipe = Boolean(onSwipe);
    if (Math.abs(across) > Math.abs(down)) onSwipe?.(across > 0 ? "right" : "left");
    else onSwipe?.(down > 0 ? "down" : "up");
  });
  addEventListener("pointerup", (event) => {
    if (!press) return;
    press = null;
    const isSecond = event.timeStamp - lastTapAt < DOUBLE_TAP_MS;
    lastTapAt = isSecond ? -Infinity : event.timeStamp;
    if (isSecond) onDoubleTap?.();
  });
  addEventListener("pointercancel", () => (press = null));
}

/** The longest that a press holds the page still, so that a resting finger does not freeze it. */
const LONGEST_PRESS_MS = 2000;
/** How long after a finger has lifted its click can still come. */
const CLICK_DELAY_MS = 100;

/** Starts to watch the page's pointers, and gives a function that resolves once no press is under way. */
export function watchPresses() {
  let press = Promise.resolve();
  let release = () => {};
  addEventListener("pointerdown", () => {
    press = new Promise((resolve) => {
      release = () => setTimeout(resolve, CLICK_DELAY_MS);
      setTimeout(resolve, LONGEST_PRESS_MS);
    });
  }, { capture: true });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => release(), { capture: true });
  return () => press;
}

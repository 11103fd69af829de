// Keeps a screen up to date, and says truthfully whether it is.
import { fill, h, setText } from "./dom.js";
import { messageOf, Problem } from "./http.js";
import { badge, button } from "./widgets.js";

const PAUSE_MS = 1000;
const PAUSE_AFTER_FAILURE_MS = 3000;
const TIMEOUT_MS = 3000;

/** A limit may count these answers, so asking again is left to the user. */
const REFUSALS = [401, 403, 404, 429];

/**
 * Fetches and shows now, and again after each pause while the page is visible, up to the signal.
 * @template Answer
 * @param {(signal: AbortSignal) => Promise<Answer>} fetch
 * @param {(answer: Answer) => void} show
 * @param {() => void} freeze Called when what is shown is no longer live.
 * @param {AbortSignal} signal
 */
export function poller(fetch, show, freeze, signal) {
  const state = h("span", { class: "line state" }), message = h("span", { role: "alert" });
  const resume = button("Try again", () => refresh(), { class: "small", hidden: true });
  const notice = h("p", { class: "notice line", hidden: true }, message, resume);
  let lastHeard = "", timer = 0, attempt = new AbortController();

  /** @param {string} label */
  function tellStale(label) {
    fill(state, badge(label, "warn"),
      lastHeard && h("span", { class: "hint" }, `Last heard at ${lastHeard}`));
    freeze();
  }

  /** @param {unknown} error */
  function fail(error) {
    const isRefused = error instanceof Problem && REFUSALS.includes(error.status);
    tellStale(isRefused ? "Stopped" : "Reconnecting");
    notice.hidden = false;
    resume.hidden = !isRefused;
    setText(message, messageOf(error));
    if (!isRefused) timer = setTimeout(refresh, PAUSE_AFTER_FAILURE_MS);
  }

  /** @param {Answer} answer */
  function succeed(answer) {
    show(answer);
    lastHeard = new Date().toLocaleTimeString();
    if (state.textContent !== "Live") fill(state, badge("Live", "good live"));
    notice.hidden = true;
    timer = setTimeout(refresh, PAUSE_MS);
  }

  function cancel() {
    clearTimeout(timer);
    attempt.abort();
  }

  /** Until the next refresh. */
  function pause() {
    cancel();
    tellStale("Paused");
  }

  /** Takes the place of any request that is under way. */
  async function refresh() {
    cancel();
    if (signal.aborted) return;
    if (document.hidden) return pause();

    const own = attempt = new AbortController();
    const isWanted = () => !own.signal.aborted && !signal.aborted;
    await fetch(AbortSignal.any([own.signal, signal, AbortSignal.timeout(TIMEOUT_MS)])).then(
      (answer) => isWanted() && succeed(answer), (error) => isWanted() && fail(error));
  }

  document.addEventListener("visibilitychange", refresh, { signal });
  refresh();
  return { state, notice, refresh, pause };
}

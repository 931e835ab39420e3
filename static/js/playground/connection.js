// One stream at a time, reopened for as long as the server is away or full.
import { sleep } from "../dom.js";
import { Refusal, readEvents } from "../event-stream.js";
import { _ } from "../i18n.js";
import { dismiss, notify } from "../notices.js";
import { LagWatch } from "./lag.js";

const LONGEST_WAIT_MS = 2000;

/**
 * Say that the server cannot be reached, and wait before the next try.
 * @param {number} failures so far
 */
export async function waitForServer(failures, reason = "") {
  const lost = _("The connection to the server is lost. Reconnecting; nothing is forgotten.");
  notify("connection", reason || lost, "problem");
  // Chance spreads out a class that all lost the server at once.
  await sleep(Math.min(LONGEST_WAIT_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2));
}

export class Connection {
  #current = new AbortController();
  #lag = new LagWatch();

  close() {
    this.#current.abort();
  }

  /**
   * @param {() => object} request asked again for each try, so that it goes on from the present
   * @param {(name: string, data: any) => void} onEvent
   * @param {(reason: string) => void} onRefusal
   */
  async open(request, onEvent, onRefusal) {
    this.close();
    this.#current = new AbortController();
    const { signal } = this.#current;
    let hasEnded = false;
    for (let failures = 0; !signal.aborted; failures++) {
      let reason = "";
      try {
        const body = { ...request(), max_bytes_per_second: this.#lag.limit() };
        await readEvents("api/v1/stream", body, signal, (name, data, length) => {
          if (name === "start") {
            failures = 0;
            this.#lag.noteStart();
            dismiss("connection");
          }
          hasEnded = name === "end";
          onEvent(name, data);
          if (data.time >= 0 && !signal.aborted && this.#lag.isTooSlowFor(data.time, length)) {
            this.open(request, onEvent, onRefusal);
          }
        });
      } catch (error) {
        if (error instanceof Refusal && !signal.aborted) {
          if (!error.isTemporary) return onRefusal(error.message);
          if ([429, 503].includes(error.status)) reason = error.message;
        }
      }
      if (hasEnded || signal.aborted) return;
      await waitForServer(failures, reason);
    }
  }
}

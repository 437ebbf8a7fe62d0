// Python in a worker, which loads on first need and is ended if it runs too long.
import { pageData } from "dom";

const LOAD_SECONDS = 120;

export const LOADING = "Loading Python (about 13 MB, the first time only)…";

export class Python {
  onPrint = () => {};
  #worker = null;
  #loading = null;
  #abort = null;
  loaded = false;

  /** Answer a request of textbook/requests.py. Callers send one at a time. */
  async ask(request, seconds, onStart = () => {}) {
    await (this.#loading ??= this.#load());
    onStart();
    const late = `Stopped after ${seconds} seconds. Is there an endless loop?`;
    return JSON.parse(await this.#send(request, seconds, late));
  }

  stop(message) {
    this.#worker?.terminate();
    this.#worker = this.#loading = null;
    this.loaded = false;
    this.#abort?.(new Error(message));
  }

  async #load() {
    const address = pageData.pyodide_url;
    try {
      // A page opened from a file may start a worker from a data: address, but not from a blob.
      this.#worker = new Worker(import.meta.resolve("worker"), { type: "module" });
      const indexURL = new URL(address, document.baseURI).href;
      await this.#send({ indexURL, sources: pageData.sources }, LOAD_SECONDS, "timed out");
      this.loaded = true;
    } catch (cause) {
      this.stop();
      const message =
        `Python could not be loaded from ${address}, so editing and the checkpoints cannot run. ` +
        "Check the connection and try again; everything recorded works without it.";
      throw new Error(message, { cause });
    }
  }

  #send(message, seconds, late) {
    const timer = setTimeout(() => this.stop(late), seconds * 1000);
    return new Promise((resolve, reject) => {
      this.#abort = reject;
      this.#worker.onerror = (event) => this.stop(`Python stopped: ${event.message}`);
      this.#worker.onmessage = ({ data }) => {
        if ("printed" in data) this.onPrint(data.printed);
        else if ("failure" in data) this.stop(`Python stopped: ${data.failure}`);
        else resolve(data.reply);
      };
      this.#worker.postMessage(message);
    }).finally(() => clearTimeout(timer));
  }
}

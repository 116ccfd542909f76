// The two places where the checks can run. `judge` takes one text at a time, and rejects with the cause.

export class InBrowser {
  #worker;
  #reject;
  #loaded = false;

  get waiting() {
    return this.#loaded ? "Checking…" : "Loading Python, which is about 14 MB…";
  }

  judge(text) {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onerror = () => this.stop("Python could not be downloaded.");
      this.#worker.onmessage = ({ data: { result, failure } }) => {
        // After a failure Python may be beyond use, so the next check starts it afresh.
        if (!result) return this.stop(failure);
        this.#loaded = true;
        resolve(result);
      };
      this.#worker.postMessage({ text });
    });
  }

  stop(cause) {
    this.#worker?.terminate();
    [this.#worker, this.#loaded] = [undefined, false];
    this.#reject?.(new Error(cause));
  }
}

export class OnPreviewServer {
  #request;
  waiting = "Checking…";

  // The reader's text is sent to no server but the preview, which alone answers this with true.
  static isThere() {
    return fetch("try-it/previewing.json").then((response) => response.json()).then((flag) => flag === true, () => false);
  }

  async judge(text) {
    this.#request = new AbortController();
    const response = await fetch("try-it/check", { method: "POST", body: text, signal: this.#request.signal }).catch(() => {
      throw new Error("The preview server does not answer. Is `fhir-proposals build --serve` still running?");
    });
    if (!response.ok) throw new Error(`The preview server answered ${response.status} ${response.statusText}.`);
    return response.json();
  }

  stop() {
    this.#request?.abort();
  }
}

// Stands between the theme and its search worker. It must load before the theme's own script.
"use strict";
{
  // From disk a page may not start a worker, so the worker's script runs in a hidden frame.
  class FrameWorker extends EventTarget {
    #scope;

    constructor(url) {
      super();
      const frame = Object.assign(document.createElement("iframe"), { hidden: true, srcdoc: "<!doctype html>" });
      this.#scope = new Promise((resolve) => {
        frame.onload = () => {
          const scope = frame.contentWindow;
          scope.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
          const script = scope.document.createElement("script");
          scope.document.head.append(Object.assign(script, { src: new URL(url, location), onload: () => resolve(scope) }));
        };
      });
      document.body.append(frame);
    }

    async postMessage(data) {
      (await this.#scope).dispatchEvent(new MessageEvent("message", { data }));
    }
  }

  window.Worker = class extends (location.protocol === "file:" ? FrameWorker : Worker) {
    // The search would take the dashes of an option, as in `--tx`, to mean "without this word".
    postMessage(message) {
      const isQuery = typeof message.data === "string";
      super.postMessage(isQuery ? { ...message, data: message.data.replace(/(^|\s)--+/g, "$1") } : message);
    }
  };
}

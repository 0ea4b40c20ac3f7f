// Runs jobs in a worker, which can be stopped.

import { element, onClick } from "./dom.js";
import type { Jobs, Reply, Request } from "./worker/messages.js";

declare const WORKER_SCRIPT: string;

// A page that was opened from a file cannot start a worker by its address.
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
/** Quicker work is not worth a progress bar. */
const PATIENCE_MS = 200;

export class Stopped extends Error {}

interface Waiting {
  resolve(result: never): void;
  reject(error: Error): void;
}

export class Jobber {
  /** Told the share of a job that is done. */
  onProgress: (share: number) => void = () => {};
  #module: WebAssembly.Module;
  #busy: HTMLElement;
  #worker: Worker | undefined;
  /** The worker answers in order. */
  #waiting: Waiting[] = [];

  /** The part has the elements `PART-busy` and `PART-stop`. */
  constructor(module: WebAssembly.Module, part: string) {
    this.#module = module;
    this.#busy = element(`${part}-busy`);
    onClick(`${part}-stop`, () => this.stop());
  }

  get isBusy(): boolean {
    return this.#waiting.length > 0;
  }

  run<Name extends keyof Jobs>(name: Name, input: Parameters<Jobs[Name]>[0]): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ name, input } satisfies Request);
    setTimeout(() => (this.#busy.hidden = !this.isBusy), PATIENCE_MS);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Every job that is not done fails with `Stopped`. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#busy.hidden = true;
    for (const waiting of this.#waiting.splice(0)) waiting.reject(new Stopped("Stopped."));
  }

  #start(): Worker {
    const worker = new Worker(script);
    worker.postMessage(this.#module);
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (worker !== this.#worker) return;
      if ("share" in data) return this.onProgress(data.share);
      const waiting = this.#waiting.shift();
      if ("result" in data) waiting?.resolve(data.result as never);
      else waiting?.reject(new Error(data.fault));
      // After a trap, such as a lack of memory, the module cannot be trusted.
      if ("fault" in data && data.isTrap) this.stop();
      if (!this.isBusy) this.#busy.hidden = true;
    };
    return worker;
  }
}

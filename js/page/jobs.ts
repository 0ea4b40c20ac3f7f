// Runs one job at a time in a worker. A new job ends the one before it.

import { element, onClick } from "./dom.js";
import type { Jobs, Reply, Request } from "./worker/messages.js";

declare const WORKER_SCRIPT: string;

// A page that was opened from a file cannot start a worker by its address.
const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
/** Quicker work is not worth a progress bar. */
const PATIENCE_MS = 200;

/** The user has pressed Stop. */
export class Stopped extends Error {}
/** A later request has taken the job's place, so nothing is to be said. */
export class Replaced extends Error {}

interface Options<Progress> {
  /** The job fails after so long. */
  seconds?: number;
  onProgress?: (progress: Progress) => void;
}

export class Jobber {
  #module: WebAssembly.Module;
  #busy: HTMLElement;
  #worker: Worker | undefined;
  /** Ends the job that is running. */
  #fail: ((error: Error) => void) | undefined;

  /** The part has the elements `PART-busy` and `PART-stop`. */
  constructor(module: WebAssembly.Module, part: string) {
    this.#module = module;
    this.#busy = element(`${part}-busy`);
    onClick(`${part}-stop`, () => this.#fail?.(new Stopped("It was stopped.")));
  }

  /** The job that is running, if one is, fails with `Replaced`. */
  cancel(): void {
    this.#fail?.(new Replaced());
  }

  run<Name extends keyof Jobs, Progress>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
    { seconds, onProgress }: Options<Progress> = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    this.cancel();
    const worker = (this.#worker ??= this.#start());
    return new Promise((resolve, reject) => {
      const timers = [setTimeout(() => (this.#busy.hidden = false), PATIENCE_MS)];
      const end = (): void => {
        timers.forEach(clearTimeout);
        this.#busy.hidden = true;
        this.#fail = undefined;
      };
      const fail = (error: Error): void => {
        worker.terminate();
        worker.onmessage = null;
        this.#worker = undefined;
        end();
        reject(error);
      };
      this.#fail = fail;
      if (seconds) timers.push(setTimeout(() => fail(new Error(`It was not done within the limit of ${seconds} seconds.`)), 1000 * seconds));
      worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
        if ("progress" in data) return onProgress?.(data.progress as Progress);
        // After a fault, which may be a lack of memory, the module is not trusted.
        if ("fault" in data) return fail(new Error(data.fault));
        end();
        resolve(data.result as never);
      };
      worker.postMessage({ name, input } satisfies Request);
    });
  }

  #start(): Worker {
    const worker = new Worker(script);
    worker.postMessage(this.#module);
    return worker;
  }
}

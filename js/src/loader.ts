import { read } from "#read";

/** An entry's WebAssembly, for a program that serves or embeds it in its own way. */
export type Source = URL | BufferSource | WebAssembly.Module;

type Start = (options: { module_or_path: BufferSource | Response | WebAssembly.Module }) => Promise<unknown>;

/** Loads one module once. */
export class Loader {
  #start: Start;
  #loading: Promise<void> | undefined;
  #isLoaded = false;

  constructor(start: Start) {
    this.#start = start;
  }

  load(source: () => Source): Promise<void> {
    this.#loading ??= this.#load(source()).catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  check(): void {
    if (!this.#isLoaded) throw new TypeError("await init() before the first call");
  }

  async #load(source: Source): Promise<void> {
    await this.#start({ module_or_path: source instanceof URL ? await read(source) : source });
    this.#isLoaded = true;
  }
}

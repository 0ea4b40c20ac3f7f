/** One of the page's three parts. All that it shows follows from its state. */
export interface Part {
  /** The state as plain data, which outlives a reload. */
  saved(): unknown;
  /** Takes up what `saved` gave. It is called before the part is first shown. */
  restore(saved: unknown): void;
  /** What a link must hold to show the same again. */
  address(): Promise<Record<string, string>>;
  /** Takes up what a link holds. It fails, and changes nothing, if the link is damaged. */
  follow(address: URLSearchParams): Promise<void>;
  show(): void;
}

/** What a part may ask of the page. */
export interface Host {
  module: WebAssembly.Module;
  /** To be called after each change of state. */
  changed(): void;
  link(): Promise<string>;
}

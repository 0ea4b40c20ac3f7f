/** One of the page's three parts. */
export interface Part {
  /** Shows what an address holds, or an example if that is nothing. It fails if the address is damaged. */
  open(address: URLSearchParams): Promise<void>;
  /** What the address must hold to show the same again. */
  address(): Promise<Record<string, string>>;
}

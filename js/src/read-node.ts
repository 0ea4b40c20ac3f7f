import { readFile } from "node:fs/promises";

/** Node's `fetch` cannot read a file. */
export async function read(url: URL): Promise<BufferSource | Response> {
  return url.protocol === "file:" ? readFile(url) : fetch(url);
}

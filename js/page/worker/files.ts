import { type Reading, settingsFor } from "../files/settings.js";
import * as wasm from "../wasm/page.js";
import { type Dialect, dialectOf } from "./dialect.js";
import type { Reply } from "./messages.js";

export interface Advice {
  setting: string;
  value: string | undefined;
}

export interface Remark {
  text: string;
  advice: Advice[];
  isFatal: boolean;
  /** The line at fault, as it stands in the file. */
  line?: string;
}

/** What is known so far, or in the end. */
export interface Answers {
  dialect: Dialect;
  /** The share of the file that has been read. */
  share: number;
  /** Whether each record has bounds in place of a distance. `counts` are then of the lower one. */
  areBounds: boolean;
  columns: string[];
  /** The first few. */
  rows: string[][];
  records: number;
  /** How many have each whole distance, and each answer that is no distance. */
  counts: Map<number, number>;
  others: Map<string, number>;
  csv: Blob;
  remarks: Remark[];
}

const SHOWN_ROWS = 100;
const MOST_REMARKS = 10;
const LONGEST_LINE = 200;
const MOST_BYTES = 2 ** 30;

/** Turns the command's lines into a table, as they come. */
class Table {
  rows: string[][] = [];
  records = 0;
  counts = new Map<number, number>();
  others = new Map<string, number>();
  csv: Blob[] = [];
  #decoder = new TextDecoder();
  #unfinished = "";

  add(bytes: Uint8Array): void {
    const lines = (this.#unfinished + this.#decoder.decode(bytes, { stream: true })).split("\n");
    this.#unfinished = lines.pop() ?? "";
    let csv = "";
    // The fields are numbers and moves, so none needs quotes.
    for (const line of lines) {
      const row = [String(++this.records), ...line.split("\t")];
      const distance = Math.floor(Number(row[1]));
      if (distance >= 0) this.counts.set(distance, (this.counts.get(distance) ?? 0) + 1);
      else this.others.set(row[1], (this.others.get(row[1]) ?? 0) + 1);
      if (this.rows.length < SHOWN_ROWS) this.rows.push(row);
      csv += `${row.join(",")}\n`;
    }
    this.csv.push(new Blob([csv]));
  }
}

/** `undefined` if the line is no plain text, as in a compressed file. */
function lineOf(bytes: Uint8Array, number: number): string | undefined {
  let start = 0;
  for (let line = 1; line < number; line++) {
    start = bytes.indexOf(10, start) + 1;
    if (start === 0) return undefined;
  }
  const beginning = new TextDecoder().decode(bytes.subarray(start, start + LONGEST_LINE), { stream: true });
  const line = beginning.split(/[\r\n]/)[0];
  return line.includes("\ufffd") || line.includes("\0") ? undefined : line;
}

/** With `appends`, `csv` is the file's own rows with the answers added, and there is no table. */
export async function answerFile(request: { file: File; reading: Reading | undefined; appends: boolean }): Promise<Answers> {
  const { file, reading, appends } = request;
  if (file.size > MOST_BYTES) throw new RangeError("this page takes files of up to 1 GiB; the command has no limit");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const dialect = dialectOf(file.name, bytes, reading);
  const { holds, settings } = dialect.reading;
  const known = settingsFor(holds);
  const areBounds = "approximate" in settings;
  const exact = "moves" in settings ? ["distance", "moves"] : ["distance"];
  const columns = ["record", ...(areBounds ? ["lower bound", "upper bound", "solution"] : exact)];
  const table = new Table();
  table.csv.push(new Blob(appends ? [] : [`${columns.join(",")}\n`]));
  let share = 0;
  const remarks: Remark[] = [];
  const advice: Advice[] = [];
  const remark = (text: string, isFatal: boolean, line?: string): void => {
    // Advice that named a setting which the page lacks has been left out of the text.
    const given = advice.splice(0).filter(({ setting }) => text.includes(`“${known.get(setting)?.label}”`));
    if (isFatal || remarks.length < MOST_REMARKS) remarks.push({ text, advice: given, isFatal, line });
  };
  const answers = (): Answers => {
    const { rows, records, counts, others } = table;
    return { dialect, share, areBounds, columns, rows, records, counts, others, remarks, csv: new Blob(table.csv) };
  };
  // All that is known goes out at once, since the worker may be ended at any moment.
  const tell = (): void => postMessage({ progress: answers() } satisfies Reply);

  tell();
  wasm.answerFile(file.name, bytes, holds === "mazes", Object.entries({ ...settings, ...(appends && { append: "on" }) }).flat(), {
    spell(setting, value) {
      const label = known.get(setting)?.label;
      advice.push({ setting, value });
      return label && `“${label}”${value === undefined ? "" : ` ${value}`}`;
    },
    note: (text) => remark(text, false),
    fail: (text, line) => remark(text, true, line === undefined ? undefined : lineOf(bytes, line)),
    read: (done) => void (share = done / Math.max(bytes.length, 1)),
    write(lines) {
      if (appends) table.csv.push(new Blob([lines.slice()]));
      else table.add(lines);
      tell();
    },
  });
  return answers();
}

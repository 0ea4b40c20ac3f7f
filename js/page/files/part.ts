// The command's answers to a file.

import { answer, chosen, download, element, field, messageOf, onClick, reveal } from "../dom.js";
import { Jobber, Replaced, Stopped } from "../jobs.js";
import type { Host, Part } from "../part.js";
import type { Answers } from "../worker/files.js";
import { type Changes, remarkElement, showSettings } from "./controls.js";
import { showResults } from "./results.js";
import { type Holds, type Reading, settingsFor } from "./settings.js";

declare const EXAMPLE_BOARDS: string;

interface Saved {
  name: string;
  /** A symbol for each byte; absent if the file is too large to keep. */
  bytes?: string;
  pasted?: string;
  reading: Reading | undefined;
}

/** So much pasted text would stall the text box. It is solved as a file is, and the box keeps what it had. */
const LONG_PASTE = 2_000_000;
/** A browser stores about five million symbols for a tab. */
const MOST_KEPT = 1_000_000;

export class FilesPart implements Part, Changes {
  #host: Host;
  #jobber: Jobber;
  /** A name alone stands for a file that was too large to outlive a reload. */
  #file: File | string = new File([EXAMPLE_BOARDS], "the example");
  #bytes: string | undefined = EXAMPLE_BOARDS;
  /** Absent until the file's own has been found. */
  #reading: Reading | undefined;
  #answers: Answers | undefined;
  #isWhole = false;
  #hasBegun = false;

  constructor(host: Host, goHere: () => void) {
    this.#host = host;
    this.#jobber = new Jobber(host.module, "files");
    field("pasted").value = EXAMPLE_BOARDS;
    onClick("answer-pasted", () => this.#take(new File([field("pasted").value], "pasted text")));
    onClick("save-csv", () => this.#download());
    field("file").addEventListener("change", () => {
      void this.#take(field("file").files?.[0]);
      // Choosing the same file again is then a change too.
      field("file").value = "";
    });
    field("pasted").addEventListener("paste", (event) => this.#paste(event));
    field("pasted").addEventListener("input", () => host.changed());
    for (const radio of document.getElementsByName("holds")) radio.addEventListener("change", () => this.readAs(chosen("holds") as Holds));
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (file === undefined) return;
      event.preventDefault();
      void this.#take(file);
      goHere();
    });
  }

  saved(): Saved {
    const pasted = field("pasted").value;
    const name = typeof this.#file === "string" ? this.#file : this.#file.name;
    return { name, bytes: this.#bytes, pasted: pasted.length <= MOST_KEPT ? pasted : undefined, reading: this.#reading };
  }

  restore(saved: unknown): void {
    const { name, bytes, pasted, reading } = saved as Saved;
    this.#file = bytes === undefined ? name : new File([Uint8Array.from(bytes, (symbol) => symbol.charCodeAt(0))], name);
    this.#bytes = bytes;
    this.#reading = reading;
    field("pasted").value = pasted ?? "";
  }

  async address(): Promise<Record<string, string>> {
    return {};
  }

  async follow(): Promise<void> {
    throw new RangeError("a link holds no file");
  }

  show(): void {
    if (!this.#hasBegun) void this.#solve();
  }

  set(name: string, value: string): void {
    if (this.#reading === undefined) return;
    const settings = Object.entries({ ...this.#reading.settings, [name]: value }).filter(([, value]) => value !== "");
    this.#reread({ ...this.#reading, settings: Object.fromEntries(settings) });
  }

  readAs(holds: Holds): void {
    const settings = Object.entries(this.#reading?.settings ?? {}).filter(([name]) => settingsFor(holds).has(name));
    this.#reread({ holds, settings: Object.fromEntries(settings) });
  }

  #reread(reading: Reading): void {
    if (this.#isWhole && JSON.stringify(reading) === JSON.stringify(this.#reading)) return;
    this.#reading = reading;
    // The control that changed is replaced, which must wait until its event is over.
    setTimeout(() => void this.#solve());
  }

  #paste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text") ?? "";
    const file = event.clipboardData?.files[0];
    if (text.length < LONG_PASTE && (file === undefined || text !== "")) return;
    event.preventDefault();
    void this.#take(text === "" ? file : new File([text], "pasted text, too long to show"));
  }

  async #take(file: File | undefined): Promise<void> {
    if (file === undefined) return;
    this.#file = file;
    this.#bytes = undefined;
    this.#reading = undefined;
    void this.#solve();
    reveal("files-answer");
    if (file.size > MOST_KEPT) return;
    const bytes = await file.arrayBuffer().catch(() => undefined);
    if (file !== this.#file || bytes === undefined) return;
    this.#bytes = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
    this.#host.changed();
  }

  async #solve(): Promise<void> {
    const file = this.#file;
    this.#hasBegun = true;
    this.#answers = undefined;
    this.#isWhole = false;
    this.#host.changed();
    element("results").hidden = true;
    element("remarks").replaceChildren();
    if (typeof file === "string") return answer("files", "Choose the file again", `${file} was too large to keep through a reload.`);
    answer("files", "Solving…", file.name);
    try {
      const onProgress = (answers: Answers): void => this.#hear(answers);
      this.#hear(await this.#jobber.run("answerFile", { file, reading: this.#reading, appends: false }, { onProgress }));
      this.#isWhole = true;
      this.#showAnswers(file.name);
    } catch (error) {
      if (error instanceof Stopped) this.#showAnswers(file.name);
      else if (!(error instanceof Replaced)) answer("files", "No answers", messageOf(error));
    }
  }

  #hear(answers: Answers): void {
    if (this.#answers === undefined) {
      this.#reading ??= answers.dialect.reading;
      this.#host.changed();
      showSettings(answers.dialect, this);
    }
    this.#answers = answers;
    element<HTMLProgressElement>("files-progress").value = answers.share;
  }

  #showAnswers(name: string): void {
    const answers = this.#answers;
    if (answers === undefined) return answer("files", "Stopped", name);
    showResults(answers, name, !this.#isWhole);
    element("remarks").append(...answers.remarks.map((remark) => remarkElement(remark, answers.records, answers.dialect, this)));
  }

  /** A table that was answered whole is read again, to add the answers to its own rows. */
  async #download(): Promise<void> {
    const [file, answers] = [this.#file, this.#answers];
    if (answers === undefined || typeof file === "string") return;
    const { reading, form } = answers.dialect;
    if (!this.#isWhole || !("column" in reading.settings)) return download("answers.csv", answers.csv);
    try {
      const { csv } = await this.#jobber.run("answerFile", { file, reading, appends: true });
      download(form.includes("JSON") ? "answers.jsonl" : "answers.csv", csv);
    } catch (error) {
      if (!(error instanceof Replaced)) element("files-detail").textContent = `There is no download. ${messageOf(error)}`;
    }
  }
}

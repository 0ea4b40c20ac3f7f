// The command's answers to a file.

import { answer, chosen, download, element, field, make, messageOf, onClick, onSubmit } from "../dom.js";
import { Jobber, Stopped } from "../jobs.js";
import type { Part } from "../part.js";
import type { Advice, Remark } from "../worker/files.js";
import { showResults } from "./results.js";
import { type Holds, type Setting, settingsFor } from "./settings.js";

declare const EXAMPLE_BOARDS: string;

/** So much pasted text would make the text box slow, and is solved without being shown. */
const LONG_PASTE = 100_000;

export class FilesPart implements Part {
  #jobber: Jobber;
  #file = new File([EXAMPLE_BOARDS], "the example");
  #settings = new Map([["moves", "on"]]);
  #csv = new Blob();

  constructor(module: WebAssembly.Module, reveal: () => void) {
    this.#jobber = new Jobber(module, "files");
    this.#jobber.onProgress = (share): void => void (element<HTMLProgressElement>("files-progress").value = share);
    field("pasted").value = EXAMPLE_BOARDS;
    onSubmit("files-form", () => this.#take(new File([field("pasted").value], "pasted text")));
    onClick("save-csv", () => download("answers.csv", this.#csv));
    field("file").addEventListener("change", () => void this.#take(field("file").files?.[0]));
    field("pasted").addEventListener("paste", (event) => this.#paste(event));
    for (const radio of document.getElementsByName("holds")) radio.addEventListener("change", () => void this.#solve());
    document.addEventListener("dragover", (event) => event.preventDefault());
    document.addEventListener("drop", (event) => {
      const file = event.dataTransfer?.files[0];
      if (file === undefined) return;
      event.preventDefault();
      this.#file = file;
      reveal();
    });
  }

  open(): Promise<void> {
    return this.#solve();
  }

  async address(): Promise<Record<string, string>> {
    return {};
  }

  get #holds(): Holds {
    return chosen("holds") as Holds;
  }

  #paste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text") ?? "";
    const file = event.clipboardData?.files[0];
    if (text.length < LONG_PASTE && (file === undefined || text !== "")) return;
    event.preventDefault();
    field("pasted").value = "";
    void this.#take(text === "" ? file : new File([text], "pasted text"));
  }

  async #take(file: File | undefined): Promise<void> {
    this.#file = file ?? this.#file;
    await this.#solve();
  }

  async #solve(): Promise<void> {
    if (this.#jobber.isBusy) this.#jobber.stop();
    const file = this.#file;
    const known = settingsFor(this.#holds);
    const settings = new Map([...this.#settings].filter(([name]) => known.has(name)));
    this.#showSettings(known);
    // What the stopped run says comes first.
    await Promise.resolve();
    answer("files", "Solving…", file.name);
    element("results").hidden = true;
    element("remarks").replaceChildren();
    try {
      const answers = await this.#jobber.run("answerFile", { file, holds: this.#holds, settings });
      this.#csv = answers.csv;
      showResults(answers, file.name);
      element("remarks").append(...answers.remarks.map((remark) => this.#remark(remark, answers.records)));
    } catch (error) {
      answer("files", error instanceof Stopped ? "Stopped" : "No answers", error instanceof Stopped ? "" : messageOf(error));
    }
  }

  #showSettings(known: Map<string, Setting>): void {
    const focused = document.activeElement?.getAttribute("name");
    element("settings").replaceChildren(...[...known].map(([name, setting]) => this.#control(name, setting)));
    if (focused) element("settings").querySelector<HTMLElement>(`[name="${focused}"]`)?.focus();
  }

  #control(name: string, { label, help, takes }: Setting): HTMLElement {
    const control = Array.isArray(takes) ? make("select") : make("input");
    if (Array.isArray(takes)) control.append(new Option("automatic", ""), ...takes.map((word) => new Option(word)));
    if (control instanceof HTMLInputElement) {
      control.type = takes === "switch" ? "checkbox" : "text";
      control.checked = this.#settings.has(name);
      control.placeholder = typeof takes === "object" && "pattern" in takes ? takes.pattern : "";
    }
    control.name = name;
    control.title = help;
    control.value = takes === "switch" ? "on" : (this.#settings.get(name) ?? "");
    control.addEventListener("change", () => {
      const isOff = takes === "switch" && !(control as HTMLInputElement).checked;
      this.#set(name, isOff ? "" : control.value);
    });
    return takes === "switch" ? make("label", { className: "choice" }, control, label) : make("label", {}, label, control);
  }

  #set(name: string, value: string): void {
    if (value === "") this.#settings.delete(name);
    else this.#settings.set(name, value);
    // The control that changed is replaced, which must wait until its event is over.
    setTimeout(() => void this.#solve());
  }

  /** A button where the advice has its value, and the setting's own control where the user must give one. */
  #follow({ setting: name, value }: Advice, setting: Setting): HTMLElement {
    const isPattern = value === undefined || /[A-Z|]/.test(value);
    if (isPattern) return this.#control(name, setting);
    const bare = value.replace(/^'(.*)'$/, "$1");
    const button = make("button", {}, `Set “${setting.label}” to ${value}`);
    button.addEventListener("click", () => this.#set(name, bare));
    return button;
  }

  #remark({ text, line, advice, isFatal }: Remark, records: number): HTMLElement {
    const known = settingsFor(this.#holds);
    const distinct = new Map(advice.map((one) => [`${one.setting} ${one.value ?? ""}`, one]));
    if (isFatal && records > 0) distinct.set("keep-going", { setting: "keep-going", value: undefined });
    const controls = [...distinct.values()].map((one) => this.#follow(one, known.get(one.setting) as Setting));
    if (isFatal && records === 0) {
      const other = this.#holds === "boards" ? "mazes" : "boards";
      const button = make("button", {}, `Read it as ${other}`);
      button.addEventListener("click", () => document.querySelector<HTMLElement>(`input[value="${other}"]`)?.click());
      controls.push(button);
    }
    const parts = [make("p", {}, text), line ? make("pre", {}, line) : "", make("div", { className: "row" }, ...controls)];
    return make("div", { className: isFatal ? "remark fatal" : "remark" }, ...parts);
  }
}

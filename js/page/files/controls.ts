// The controls for a file's settings, and for the advice about them.

import { element, make } from "../dom.js";
import type { Dialect } from "../worker/dialect.js";
import type { Advice, Remark } from "../worker/files.js";
import { type Holds, type Setting, settingsFor } from "./settings.js";

export interface Changes {
  /** An empty value leaves the setting to be detected. */
  set(name: string, value: string): void;
  readAs(holds: Holds): void;
}

function control(name: string, { label, help, takes }: Setting, dialect: Dialect, changes: Changes): HTMLElement {
  const value = dialect.reading.settings[name] ?? dialect.detected[name] ?? "";
  const input = Array.isArray(takes) ? make("select") : make("input");
  if (Array.isArray(takes)) {
    const words = new Set([...takes, value].filter(Boolean));
    input.append(new Option("automatic", ""), ...Array.from(words, (word) => new Option(word, word)));
  } else {
    Object.assign(input, takes === "switch" ? { type: "checkbox", checked: value !== "" } : { placeholder: takes.pattern });
  }
  Object.assign(input, { name, title: help, value: takes === "switch" ? "on" : value });
  const change = (): void => changes.set(name, takes === "switch" && !(input as HTMLInputElement).checked ? "" : input.value);
  input.addEventListener("change", change);
  input.addEventListener("keydown", (event) => (event as KeyboardEvent).key === "Enter" && change());
  return takes === "switch" ? make("label", { className: "choice" }, input, label) : make("label", {}, label, input);
}

/** Every setting that is in force is in view. The others are folded away. */
export function showSettings(dialect: Dialect, changes: Changes): void {
  const { reading, detected, columns } = dialect;
  const focused = document.activeElement?.closest("#dialect, #settings") && document.activeElement.getAttribute("name");
  const [inForce, others]: HTMLElement[][] = [[], []];
  for (const [name, setting] of settingsFor(reading.holds)) {
    const offersColumns = name === "column" && columns.length > 0;
    if (offersColumns) inForce.push(control(name, { ...setting, takes: columns }, dialect, changes));
    const isInForce = !offersColumns && (name in reading.settings || name in detected);
    (isInForce ? inForce : others).push(control(name, setting, dialect, changes));
  }
  element("dialect").replaceChildren(...inForce);
  element("settings").replaceChildren(...others);
  for (const radio of document.querySelectorAll<HTMLInputElement>("[name=holds]")) radio.checked = radio.value === reading.holds;
  if (focused) element("files-panel").querySelector<HTMLElement>(`[name="${focused}"]`)?.focus();
}

function button(text: string, act: () => void): HTMLElement {
  const made = make("button", {}, text);
  made.addEventListener("click", act);
  return made;
}

export function remarkElement({ text, line, advice, isFatal }: Remark, records: number, dialect: Dialect, changes: Changes): HTMLElement {
  const { holds } = dialect.reading;
  // A button where the advice has its value, and the setting's own control where the user must give one.
  const follow = ({ setting: name, value }: Advice): HTMLElement => {
    const setting = settingsFor(holds).get(name) as Setting;
    if (value === undefined || /[A-Z|]/.test(value)) return control(name, setting, dialect, changes);
    return button(`Set “${setting.label}” to ${value}`, () => changes.set(name, value.replace(/^'(.*)'$/, "$1")));
  };
  const distinct = new Map(advice.map((one) => [`${one.setting} ${one.value ?? ""}`, one]));
  if (isFatal && records > 0) distinct.set("keep-going ", { setting: "keep-going", value: undefined });
  const controls = [...distinct.values()].map(follow);
  const other = holds === "boards" ? "mazes" : "boards";
  if (isFatal && records === 0) controls.push(button(`Read it as ${other}`, () => changes.readAs(other)));
  const parts = [make("p", {}, text), line ? make("pre", {}, line) : "", make("div", { className: "row" }, ...controls)];
  return make("div", { className: isFatal ? "remark fatal" : "remark" }, ...parts);
}

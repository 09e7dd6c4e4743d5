// The message being written: its text and its attachments.

import type { PickedElement, Picture } from "@wire/panel";
import { button, CROSS, h, icon } from "../indicator/elements";
import { thumbnail } from "./pictures";

/** The hub's limits, met here before the user has written too much. */
const MAX_TEXT = 4000;
const MAX_ELEMENTS = 8;
const MAX_PICTURES = 4;

export interface Content {
  text: string;
  elements: PickedElement[];
  pictures: Picture[];
}

export interface SavedDraft extends Content {
  selection: [number, number];
}

export class Draft {
  readonly field: HTMLTextAreaElement = h("textarea", {
    "aria-label": "Message",
    rows: "2",
    dir: "auto",
    maxlength: String(MAX_TEXT),
  });
  readonly chips: HTMLElement = h("div", { class: "chips" });
  private elements: PickedElement[] = [];
  private pictures: Picture[] = [];
  /** The refused messages that start the text. The next one goes after them, which keeps their order. */
  private refusedText = "";

  constructor(private readonly focusField: () => void) {}

  get content(): Content {
    return { text: this.field.value.trim(), elements: this.elements, pictures: this.pictures };
  }

  get isEmpty(): boolean {
    return !this.content.text && this.elements.length + this.pictures.length === 0;
  }

  /** Adds what fits, and throws if something did not. */
  attach(elements: PickedElement[], pictures: Picture[]): void {
    const unique = new Map([...this.elements, ...elements].map((element) => [element.selector, element]));
    const all = [...this.pictures, ...pictures];
    this.setAttachments([...unique.values()].slice(0, MAX_ELEMENTS), all.slice(0, MAX_PICTURES));
    if (unique.size > MAX_ELEMENTS || all.length > MAX_PICTURES) {
      throw new Error(`A message holds ${MAX_ELEMENTS} elements and ${MAX_PICTURES} pictures. Send this one first.`);
    }
  }

  /** Puts a refused message back ahead of whatever was written since. */
  putBack({ text, elements, pictures }: Content): void {
    const { value } = this.field;
    const earlier = value.startsWith(this.refusedText) ? this.refusedText : "";
    const since = value.slice(earlier.length).replace(/^\n/, "");
    this.refusedText = [earlier, text].filter(Boolean).join("\n");
    this.field.value = [this.refusedText, since].filter(Boolean).join("\n");
    this.setAttachments([...elements, ...this.elements], [...pictures, ...this.pictures]);
  }

  save(): SavedDraft {
    const { value, selectionStart, selectionEnd } = this.field;
    return { ...this.content, text: value, selection: [selectionStart, selectionEnd] };
  }

  load({ text, selection, elements, pictures }: SavedDraft): void {
    this.field.value = text;
    this.field.setSelectionRange(...selection);
    this.setAttachments(elements, pictures);
  }

  take(): Content {
    const { content } = this;
    this.field.value = this.refusedText = "";
    this.setAttachments([], []);
    return content;
  }

  renderChips(): void {
    this.chips.replaceChildren(
      ...this.elements.map((element) => this.chip(element, element.name, h("code", {}, element.name))),
      ...this.pictures.map((picture) => this.chip(picture, picture.kind, thumbnail(picture), picture.kind)),
    );
  }

  private setAttachments(elements: PickedElement[], pictures: Picture[]): void {
    this.elements = elements;
    this.pictures = pictures;
    this.renderChips();
  }

  private chip(attachment: PickedElement | Picture, name: string, ...content: (Node | string)[]): HTMLElement {
    const remove = (): void => {
      this.focusField();
      const others = <T>(list: T[]): T[] => list.filter((other) => other !== attachment);
      this.setAttachments(others(this.elements), others(this.pictures));
    };
    return h("span", { class: "chip" }, ...content, button(`Remove ${name}`, "", remove, icon(CROSS)));
  }
}

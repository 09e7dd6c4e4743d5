// The Angular components around an element.

import type { Site } from "@wire/source";
import { isObject, peek } from "../../core/inspect";
import { collapse } from "../../dom/text";
import type { Inspector } from "../adapter";
import { MAX_OWNERS, type TemplateOwner, templateInspector } from "../template";

/** Slots of Angular's `LView`. */
const CONTEXT = 8;
const DECLARATION_COMPONENT_VIEW = 15;
const MAX_TEXT = 500;

interface DebugApi {
  getOwningComponent(element: Element): object | null;
  getComponent(element: Element): object | null;
  getHostElement(component: object): Element;
}

interface Definition {
  debugInfo?: { className: string; filePath?: string } | null;
  /** By the input's public name: its field, or a list that starts with it. */
  inputs: Record<string, string | [string, ...unknown[]]>;
  outputs: Record<string, string>;
}

export const inspector: Inspector = templateInspector(ownersOf);

function ownersOf(element: Element): TemplateOwner[] | undefined {
  const { ng } = element.ownerDocument.defaultView as unknown as { ng?: DebugApi };
  if (!ng) return undefined;
  const owners: TemplateOwner[] = [];
  for (let at = element; owners.length < MAX_OWNERS; ) {
    const component = declaringComponent(ng, at);
    if (!component) break;
    owners.push(ownerOf(component, at));
    at = ng.getHostElement(component);
  }
  // The root component's own element is in no template.
  const root = owners.length === 0 && ng.getComponent(element);
  return root ? [ownerOf(root)] : owners.length > 0 ? owners : undefined;
}

function definitionOf(component: unknown): Definition | undefined {
  return (component as { constructor?: { ɵcmp?: Definition } } | null | undefined)?.constructor?.ɵcmp;
}

/** For an `ng-template`, Angular's own answer is the component that shows it, and not the one that wrote it. */
function declaringComponent(ng: DebugApi, element: Element): object | undefined {
  const owning = ng.getOwningComponent(element);
  if (!owning) return undefined;
  const view = (element as { __ngContext__?: { lView?: unknown[][] } }).__ngContext__?.lView;
  const declaring = view?.[DECLARATION_COMPONENT_VIEW]?.[CONTEXT];
  return definitionOf(declaring) ? (declaring as object) : owning;
}

function ownerOf(component: object, written?: Element): TemplateOwner {
  const { debugInfo, inputs = {}, outputs = {} } = definitionOf(component) ?? {};
  const file = debugInfo?.filePath;
  const inputFields = Object.values(inputs).map((input) => (typeof input === "string" ? input : input[0]));
  const isState = (name: string): boolean =>
    !name.startsWith("__ng") && !inputFields.includes(name) && !Object.values(outputs).includes(name);
  return {
    site: file ? (written ? siteOf(written, file) : { kind: "file", file }) : undefined,
    name: debugInfo?.className ?? component.constructor.name.replace(/^_/, ""),
    file,
    props: () => fieldsOf(component, inputFields),
    state: () => fieldsOf(component, Object.keys(component).filter(isState)),
  };
}

/** Angular keeps no lines, so the hub looks for the one tag in the template that fits. */
function siteOf(element: Element, file: string): Site {
  const attributes: Record<string, string | null> = {};
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? "";
    const isAngulars = /^(_ng|ng-reflect-)/.test(name) || (name === "class" && /^(ng-\S+ ?)*$/.test(value));
    if (isAngulars) continue;
    attributes[name] = name === "value" || value.length > MAX_TEXT ? null : value;
  }
  const text =
    element.childElementCount === 0 && element.localName !== "textarea" && collapse(element.textContent ?? "");
  const tag = { name: element.localName, attributes, root: false };
  return { kind: "tag", file, tag: text && text.length < MAX_TEXT ? { ...tag, text } : tag };
}

/** Leaves out methods, injected services and streams, which hold Angular's data rather than the app's. */
function fieldsOf(component: object, names: string[]): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const name of names) {
    const value = dataIn(peek(component, name));
    if (value !== undefined) fields[name] = value;
  }
  return fields;
}

function dataIn(field: unknown): unknown {
  const member = (name: string): unknown => peek(field, name);
  if (typeof field === "function") {
    // Calling a computed signal would run the app's code. Until it has run, its value is a symbol.
    const key = Object.getOwnPropertySymbols(field).find(({ description }) => description === "SIGNAL");
    const value = key && peek(peek(field, key), "value");
    return typeof value === "symbol" ? undefined : value;
  }
  if (!isObject(field)) return field;
  const isFormControl = typeof member("updateValueAndValidity") === "function";
  if (isFormControl) return member("value");
  // Of streams, only a BehaviorSubject has a value.
  if (typeof member("subscribe") === "function") return member("_value");
  const type = member("constructor") as object | undefined;
  return type && ("ɵfac" in type || "ɵprov" in type || "__NG_ELEMENT_ID__" in type) ? undefined : field;
}

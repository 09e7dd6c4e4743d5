// The page as one tree, through open shadow roots and same-origin frames, less Tabwire's own elements.
// A frame's nodes belong to another realm, so nothing here uses instanceof.

import { isOwnNode } from "../core/address";
import { errorsShown, isDevTool } from "./dev-tools";

export type Root = Document | ShadowRoot;

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  return element.localName === "iframe" || element.localName === "frame";
}

/** The element's open shadow root, or its document if it is a same-origin frame. */
export function innerRoot(element: Element): Root | null {
  return isFrame(element) ? element.contentDocument : element.shadowRoot;
}

/** The shadow host or frame element that holds this root. */
export function hostOf(root: Node): Element | null {
  return root.nodeType === 9
    ? ((root as Document).defaultView?.frameElement ?? null)
    : ((root as ShadowRoot).host ?? null);
}

/** The parent as rendered: the slot, else the parent element, shadow host or frame element. */
export function parentOf(node: Node): Element | null {
  return (node as Element).assignedSlot ?? node.parentElement ?? (node.parentNode && hostOf(node.parentNode));
}

/** The element itself, then each rendered ancestor. */
export function lineage(element: Element): Element[] {
  const found: Element[] = [];
  for (let at: Element | null = element; at; at = parentOf(at)) found.push(at);
  return found;
}

export function contains(ancestor: Element, element: Element): boolean {
  return lineage(element).includes(ancestor);
}

/** Whether the element belongs to Tabwire, or to a framework's dev tools. */
export function isTooling(element: Element): boolean {
  return lineage(element).some((at) => isOwnNode(at) || isDevTool(at));
}

/** Whether the element is still part of this tab. Those of a removed frame still count as `isConnected`. */
export function isAttached(element: Element): boolean {
  if (!element.isConnected) return false;
  const frame = hostOf(element.ownerDocument);
  return frame ? innerRoot(frame) === element.ownerDocument && isAttached(frame) : element.ownerDocument === document;
}

/** The children as rendered: a host shows its shadow tree, a slot what is assigned to it, a frame its document. */
export function childrenOf(element: Element): Node[] {
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes?.() : undefined;
  if (assigned?.length) return assigned;
  const children: Node[] = [];
  const parent = innerRoot(element) ?? (isFrame(element) ? null : element);
  for (let child = parent?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export interface Visitor {
  /** Returning false skips the element's children, and its `leave`. */
  enter(element: Element): boolean;
  text?(node: Text): void;
  leave?(element: Element): void;
}

/**
 * Visits the rendered tree in order, with no recursion, so that depth is no limit. Of dev tools below `start`, it visits
 * only the errors that they show.
 */
export function walk(start: Element, visitor: Visitor): void {
  const pending: Node[] = [start];
  const open: Node[] = [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node === open[open.length - 1]) {
      open.pop();
      visitor.leave?.(node as Element);
    } else if (isText(node)) visitor.text?.(node);
    else if (!isElement(node) || isOwnNode(node)) continue;
    else if (node !== start && isDevTool(node)) pending.push(...errorsShown(node).reverse());
    else if (visitor.enter(node)) {
      open.push(node);
      pending.push(node);
      const children = childrenOf(node);
      while (children.length > 0) pending.push(children.pop() as Node);
    }
  }
}

/** The shadow roots and frame documents anywhere below `scope`, outer ones first. */
export function rootsBelow(scope: Root | Element): Root[] {
  const roots: (Root | Element)[] = [scope];
  const own = isElement(scope) && innerRoot(scope);
  if (own) roots.push(own);
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const inner = (node as Element).shadowRoot ?? (node as HTMLIFrameElement).contentDocument;
      if (inner && !isOwnNode(node)) roots.push(inner);
    }
  }
  return roots.slice(1) as Root[];
}

/** The focused element, inside whatever shadow roots and frames. */
export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused && !isOwnNode(focused)) {
    const inner = innerRoot(focused)?.activeElement;
    if (!inner) return focused;
    focused = inner;
  }
  return document.body;
}

export function styleOf(element: Element, pseudo?: string): CSSStyleDeclaration {
  return (element.ownerDocument.defaultView ?? window).getComputedStyle(element, pseudo);
}

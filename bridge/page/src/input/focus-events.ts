import type { Realm } from "../core/native";
import { wrap } from "../core/wrap";
import { focusedElement } from "../dom/tree";
import { cause } from "../effects/causes";
import { dispatch, realmOf } from "./events";

/**
 * While the user is in another window, browsers move focus without its events. An action's page gets them all the same,
 * or validation on blur would never run.
 */
export function watchFocus(realm: Realm): void {
  for (const name of ["focus", "blur"] as const) {
    wrap(realm.HTMLElement.prototype, name, (move, element) => {
      if (!cause(realm) || document.hasFocus()) return move();
      const from = focusedElement();
      let browserFired = false;
      const onNativeEvent = (): void => {
        browserFired = true;
      };
      const view = realmOf(element);
      view.addEventListener(name, onNativeEvent, true);
      move();
      view.removeEventListener(name, onNativeEvent, true);
      const to = focusedElement();
      if (browserFired || from === to) return undefined;
      fireFocusEvents(from, ["blur", "focusout"], to);
      if (to === focusedElement()) fireFocusEvents(to, ["focus", "focusin"], from);
      return undefined;
    });
  }
}

function fireFocusEvents(element: Element | null, types: string[], other: Element | null): void {
  if (!element || element.localName === "body") return;
  const relatedTarget = other?.localName === "body" ? null : other;
  for (const [index, type] of types.entries()) {
    dispatch(element, "FocusEvent", type, { bubbles: index > 0, cancelable: false, relatedTarget });
  }
}

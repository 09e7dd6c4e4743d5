// The hooks that an action needs to be in place before it starts.

import type { Feature } from "../core/feature";
import type { Realm } from "../core/native";
import { deferTimersWhenHidden, watchCallbacks, watchRequests } from "../effects/causes";
import { watchDialogs } from "../effects/dialogs";
import { watchNavigation } from "../effects/navigation";
import { watchFocus } from "../input/focus-events";

/** Keyed by a constructor, since a frame's window object stays the same from one document to the next. */
const watched = new WeakSet<object>();

export function install(realm: Realm): void {
  if (watched.has(realm.Element)) return;
  watched.add(realm.Element);
  for (const watch of [watchCallbacks, watchDialogs, watchFocus, watchNavigation]) watch(realm);
  if (realm !== window) return;
  watchRequests();
  deferTimersWhenHidden();
}

export const acting: Feature = { install };

// The hooks that must be in place from the start, since apps keep their own references to these functions or call them
// before the first action.

import type { Feature } from "../core/feature";
import { quietly, type Realm } from "../core/native";
import { watchConnections, watchMessages } from "../effects/channels/messages";
import { watchRequests } from "../effects/channels/requests";
import { watchTimers } from "../effects/channels/timers";
import { watchDialogs } from "../effects/dialogs";
import { trackLoadsThatActionsCause } from "../effects/tracking";
import { watchForStartFailure } from "../frameworks/start-failure";

type Installer = (realm: Realm) => void;

const IN_EVERY_FRAME = [watchTimers, watchMessages, watchDialogs];
const IN_THE_TOP_WINDOW = [watchRequests, watchConnections, watchForStartFailure, trackLoadsThatActionsCause];

/** Keyed by a constructor, since a frame's window object stays the same from one document to the next. */
const installed = new WeakMap<object, Set<Installer>>();

export function installOnce(realm: Realm, installers: Installer[]): void {
  const done = installed.get(realm.Element) ?? new Set();
  installed.set(realm.Element, done);
  for (const installer of installers) {
    if (!done.has(installer)) quietly(() => installer(realm));
    done.add(installer);
  }
}

export function install(realm: Realm): void {
  installOnce(realm, IN_EVERY_FRAME);
  if (realm === window) installOnce(realm, IN_THE_TOP_WINDOW);
}

export const acting: Feature = { install };

// The page script's entry. It runs once per tab: a frame hands its window to the top one.

import { acting } from "./act/install";
import { audits } from "./audit";
import { capture } from "./capture";
import { isToolingUrl } from "./core/address";
import { addCommands, addLazyCommands, loadLazyCommands } from "./core/commands";
import { logSwallowedErrors } from "./core/debug";
import type { Feature } from "./core/feature";
import { installModuleLoader } from "./core/lazy";
import { onWelcome, startLink } from "./core/link";
import { quietly, type Realm, swallow } from "./core/native";
import { pageInfo } from "./core/page-info";
import { frameworks } from "./frameworks";
import { panel } from "./panel";
import { reading } from "./read";
import { source } from "./source";

// The panel is first, so that no other feature's listener gets its input.
const features: Feature[] = [panel, audits, capture, pageInfo, reading, acting, frameworks, source];

const ADOPT = Symbol.for("tabwire");
type Host = { [ADOPT]?: (realm: Realm) => void };

function adopt(realm: Realm): void {
  Object.defineProperty(realm, ADOPT, { value: adopt });
  for (const feature of features) quietly(() => feature.install?.(realm));
}

function start(): void {
  if (ADOPT in window) return;
  // Under a top-level page of another origin this throws, and the frame never connects.
  const adoptIntoTop = (window.top as Host)[ADOPT];
  if (adoptIntoTop) {
    if (!isToolingUrl(location.href)) adoptIntoTop(window);
    return;
  }
  installModuleLoader();
  logSwallowedErrors();
  for (const feature of features) addCommands(feature.commands ?? {});
  addLazyCommands(() => import("./commands"));
  // So that an agent's first call does not wait for them.
  onWelcome((welcome) => welcome?.sessions.length && loadLazyCommands().catch(swallow));
  startLink();
  adopt(window);
}

quietly(start);

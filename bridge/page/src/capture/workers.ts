// What a page can see of its workers: that one did not start, and what it left uncaught.

import { quietly, type Realm } from "../core/native";
import { removeOwnFrames } from "../core/stack";
import { afterConstruct, listen, wrap } from "../core/wrap";
import { errorText } from "../values/serialize";
import { announceConnection } from "./connections";
import { report, reportWorkerError } from "./errors";
import { absoluteUrl, requestStack } from "./requests";
import { reportFailedLoad } from "./resources";

/** Reports that a method's promise was rejected, also when the app catches that. */
function watchPromise<Self, Value>(owner: Self, name: keyof Self, onValue?: (value: Value) => void): void {
  wrap(owner, name, (proceed) => {
    const caller = quietly(requestStack);
    const outcome = proceed() as Promise<Value>;
    outcome.then(
      (value) => quietly(() => onValue?.(value)),
      (error) =>
        quietly(() => {
          removeOwnFrames(error);
          report("worker", errorText(error), caller);
        }),
    );
    // The app gets a promise that has no handler yet, so a failure that it ignores is still unhandled.
    return outcome.then();
  });
}

function watchInstallation({ installing }: ServiceWorkerRegistration): void {
  if (!installing) return;
  let isInstalled = false;
  listen(installing, "statechange", () => {
    if (installing.state !== "redundant") isInstalled = true;
    else if (!isInstalled) report("worker", `The service worker ${installing.scriptURL} failed to install`);
  });
}

export function captureWorkers(realm: Realm): void {
  for (const name of ["Worker", "SharedWorker"] as const) {
    afterConstruct(realm, name, (worker, [script]) => {
      const url = absoluteUrl(realm, String(script));
      listen<ErrorEvent>(worker, "error", (event) => {
        if (event.message) reportWorkerError(event);
        else reportFailedLoad("event", "worker", url);
      });
      listen(worker, "messageerror", () => report("worker", `A message from ${url} could not be read`));
      announceConnection({ kind: "worker", url, target: worker });
    });
  }
  watchPromise(realm.ServiceWorkerContainer?.prototype, "register", watchInstallation);
  watchPromise(realm.Worklet?.prototype, "addModule");
}

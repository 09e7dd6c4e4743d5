// The app's beacons. Only resource timing tells how one ended, and only at the page's own origin.

import { isToolingUrl } from "../core/address";
import type { Realm } from "../core/native";
import { after } from "../core/wrap";
import { bodySize, bodyText } from "./bodies";
import { absoluteUrl, NETWORK_ERROR, startExchange } from "./requests";

export function captureBeacons(realm: Realm): void {
  after(realm.Navigator.prototype, "sendBeacon", (_, [target, body], isQueued) => {
    const url = absoluteUrl(realm, String(target));
    if (isToolingUrl(url)) return;
    const request = {
      method: "POST",
      url,
      requestHeaders: {},
      requestBody: bodyText(body),
      requestSize: bodySize(body),
    };
    const exchange = startExchange(request, {
      outlivesPage: true,
      onTiming: ({ responseStatus: status }) => exchange.end(status === 0 ? { error: NETWORK_ERROR } : { status }),
    });
    if (!isQueued) exchange.end({ error: "the browser refused the beacon; its limit is 64 KB" });
    else if (!url.startsWith(`${realm.origin}/`) || !("responseStatus" in PerformanceResourceTiming.prototype)) {
      exchange.end({});
    }
  });
}

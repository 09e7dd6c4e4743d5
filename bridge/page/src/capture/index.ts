// Everything that the page reports to the journal by itself.

import type { Feature } from "../core/feature";
import { quietly } from "../core/native";
import { beforeFlush } from "../core/outbox";
import { captureBeacons } from "./beacon";
import { captureConsole } from "./console";
import { captureErrors } from "./errors";
import { captureEventSources } from "./event-source";
import { captureFetch } from "./fetch";
import { captureInteraction } from "./interaction";
import { addMock, keepMocks } from "./mocks";
import { captureMutations } from "./mutation";
import { captureNavigation } from "./navigation";
import { capturePerformance } from "./performance";
import { reach } from "./reach";
import { abortRequestsOnLeaving } from "./requests";
import { captureResources } from "./resources";
import { captureSecrets } from "./secrets";
import { endRuns } from "./summaries";
import { watchTriggers } from "./trigger";
import { captureWebSockets } from "./websocket";
import { captureWorkers } from "./workers";
import { captureXhr } from "./xhr";

const IN_THE_TOP_WINDOW = [
  captureNavigation,
  capturePerformance,
  keepMocks,
  abortRequestsOnLeaving,
  () => beforeFlush(endRuns),
];
const IN_EVERY_FRAME = [
  captureConsole,
  captureErrors,
  captureResources,
  captureFetch,
  captureXhr,
  captureBeacons,
  captureEventSources,
  captureWebSockets,
  captureWorkers,
  captureSecrets,
  captureInteraction,
  captureMutations,
  watchTriggers,
];

export const capture: Feature = {
  install(realm) {
    if (realm === window) for (const install of IN_THE_TOP_WINDOW) quietly(install);
    for (const install of IN_EVERY_FRAME) quietly(() => install(realm));
  },
  commands: { mock_network: addMock, reach },
};

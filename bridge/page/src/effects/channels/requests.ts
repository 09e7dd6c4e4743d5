// Requests, apart from those of the page's own polling.

import { onRequest } from "../../capture/requests";
import { beginJob, currentWork, isCauseGuessed, isRepeating, runAs, shortUrl } from "../causes";
import type { Work } from "../work";

/** Those that no action waits for, with their labels. */
const pagesOwn = new Map<Promise<void>, string>();

/** For a new document, all of whose requests follow from the navigation. */
export function adoptRequests(work: Work): void {
  for (const [settled, label] of pagesOwn) settled.then(work.begin({ label }));
}

export function notePolls(work: Work): void {
  for (const label of pagesOwn.values()) work.polls.add(withoutQuery(label));
}

function withoutQuery(label: string): string {
  return label.replace(/\?.*/, "");
}

export function watchRequests(): void {
  onRequest(({ method, url, settled }) => {
    const label = `${method} ${shortUrl(url)}`;
    const polls = currentWork()?.polls;
    // A long poll asks again from a promise callback, where nothing else tells whose it is.
    if (isCauseGuessed() && polls?.has(withoutQuery(label))) runAs({});
    const end = beginJob({ label });
    if (end) settled.then(end);
    if (end && !isRepeating()) return;
    polls?.add(withoutQuery(label));
    pagesOwn.set(settled, label);
    settled.then(() => pagesOwn.delete(settled));
  });
}

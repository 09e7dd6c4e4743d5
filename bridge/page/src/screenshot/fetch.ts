// The build puts this in place of the global `fetch` in the drawing library. Its requests are not
// the app's, so they must pass by the journal and the mocks.

let current: typeof window.fetch = (...args) => window.fetch(...args);

export const fetch: typeof window.fetch = (...args) => current(...args);

export function fetchThrough(replacement: typeof window.fetch): void {
  current = replacement;
}

// Classes that libraries change at every action, whatever it does.

const BOOKKEEPING = [
  // Focus and presses, in component libraries.
  /[-_](focused|focus-?(visible|within))$|ripple/i,
  // Angular's forms and animations. `ng-valid` and `ng-invalid` do say something.
  /^ng-((un)?touched|dirty|pristine|submitted|pending|star-inserted|animat|trigger|tns-)/,
  /^(mdc-floating-label--float-above|mdc-notched-outline--notched|mdc-text-field--label-floating|mat-form-field-hide-placeholder)$/,
  /^htmx-(request|added|settling|swapping)$/,
  // The stages of a transition in Vue and in React Transition Group.
  /-(enter|leave|appear|exit)-(from|to|active|done)$/,
];

export function isBookkeepingClass(name: string): boolean {
  return BOOKKEEPING.some((pattern) => pattern.test(name));
}

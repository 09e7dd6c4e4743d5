/** Outlines for `icon`. */
export const ICONS = {
  pick: "M7 7l7 2.6-3.1 1.3L9.6 14zM13 5V3.5A1.5 1.5 0 0 0 11.5 2h-8A1.5 1.5 0 0 0 2 3.5v8A1.5 1.5 0 0 0 3.5 13H5",
  area: "M4.5 1.5v10h10M1.5 4.5h10v10",
  pen: "M2.5 13.5l.7-3.2 7.6-7.6a1.75 1.75 0 0 1 2.5 2.5l-7.6 7.6z",
  design: "M8 2l6 3.2-6 3.2-6-3.2zM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2",
  send: "M8 13V3M3.5 7.5L8 3l4.5 4.5",
  collapse: "M4 8h8",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  rectangle: "M2.5 3.5h11v9h-11z",
  ellipse: "M2 8a6 4.8 0 1 0 12 0A6 4.8 0 1 0 2 8",
  arrow: "M3 13L13 3M6.5 3H13v6.5",
  text: "M3.5 4.5V3h9v1.5M8 3v10M6 13h4",
  undo: "M5.5 3L2.5 6l3 3M2.5 6h7.3a3.5 3.5 0 0 1 0 7H7",
} as const;

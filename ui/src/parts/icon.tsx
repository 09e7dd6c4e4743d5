/** Strokes on a 16 px grid. */
const DRAWINGS = {
  tab: "M1 12h.5Q3 12 3 10.5V6q0-2 2-2h6q2 0 2 2v4.5q0 1.5 1.5 1.5h.5",
  agent: "M4 2.5h8q2 0 2 2v7q0 2-2 2H4q-2 0-2-2v-7q0-2 2-2M5 6l2 2-2 2m4 0h2",
  globe: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2Q3.5 8 8 14q4.5-6 0-12",
  sliders: "M2 5h6m4 0h2M2 11h2m4 0h6M10 3a2 2 0 1 0 0 4 2 2 0 0 0 0-4M6 9a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  flag: "M3.5 14V2.5h9L10.5 6l2 3.5h-9",
  warning: "M7.1 2.6q.9-1.3 1.8 0l5.4 9.4q.6 1.5-.9 1.5H2.6q-1.5 0-.9-1.5zM8 6v3m0 2.2v.1",
  check: "M3.5 8.5l3 3 6-7",
  pause: "M5.5 3.5v9m5-9v9",
  play: "M5 3.2v9.6L12.5 8z",
  copy: "M7 5.5h5q1.5 0 1.5 1.5v5q0 1.5-1.5 1.5H7q-1.5 0-1.5-1.5V7q0-1.5 1.5-1.5M2.5 10V4q0-1.5 1.5-1.5h6",
  power: "M8 2v5.5M4.6 4.3a5.3 5.3 0 1 0 6.8 0",
  close: "M4 4l8 8m0-8l-8 8",
};

export type IconName = keyof typeof DRAWINGS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={DRAWINGS[name]} />
    </svg>
  );
}

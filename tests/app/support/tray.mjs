// Reads and clicks the tray icon as a desktop's panel does: over D-Bus.
import { eventually } from "../../harness/index.mjs";

const ITEM = /\((\d+), \{((?:'[\w-]+': <(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\w+)>(?:, )?)*)\}/g;
const LABEL = /'label': <(['"])((?:\\.|[^\\])*?)\1>/;

export function trayOf(run, pid) {
  const call = (path, method, ...args) => {
    const target = ["--dest", `org.kde.StatusNotifierItem-${pid}-1`, "--object-path", path];
    return run("gdbus", "call", "--session", ...target, "--method", method, "--", ...args);
  };

  /** Every row in reading order, each submenu's after its own. A label is as it is shown. */
  async function rows() {
    const layout = await call("/MenuBar", "com.canonical.dbusmenu.GetLayout", "0", "-1", "[]");
    return [...layout.matchAll(ITEM)].flatMap(([, id, properties]) => {
      // An underscore marks the next character as the row's key, and is not shown.
      const label = properties.match(LABEL)?.[2].replace(/\\(.)/g, "$1").replace(/_(.)/g, "$1");
      return label ? { id, label, checked: properties.includes("'toggle-state': <1>") } : [];
    });
  }

  /** Waits for the row with the last label that follows the rows with the labels before it. */
  const row = (...labels) =>
    eventually(async () => {
      const all = await rows();
      let place = -1;
      for (const wanted of labels) {
        const after = place;
        place = all.findIndex(({ label }, index) => index > after && label === wanted);
        if (place < 0) throw new Error(`No "${wanted}" in the menu: ${all.map(({ label }) => label).join(" | ")}`);
      }
      return all[place];
    });

  return {
    row,
    labels: async () => (await rows()).map(({ label }) => label),
    /** A redraw gives the rows new ids, and a click on an old one is refused. */
    click: (...labels) =>
      eventually(async () => {
        const { id } = await row(...labels);
        await call("/MenuBar", "com.canonical.dbusmenu.Event", id, "clicked", "<0>", "0").catch((error) => {
          // After Quit the app may be gone before it answers.
          if (!error.message.includes("NoReply")) throw error;
        });
      }),
    clickIcon: () => call("/StatusNotifierItem", "org.kde.StatusNotifierItem.Activate", "0", "0"),
    /** The icon's background as `#rrggbb`. */
    async colour() {
      const property = ["org.kde.StatusNotifierItem", "IconPixmap"];
      const pixmap = await call("/StatusNotifierItem", "org.freedesktop.DBus.Properties.Get", ...property);
      const bytes = pixmap.match(/(?<=0x)\w\w/g);
      const nearTheTop = 4 * (64 * 6 + 32);
      return `#${bytes.slice(nearTheTop + 1, nearTheTop + 4).join("")}`;
    },
  };
}

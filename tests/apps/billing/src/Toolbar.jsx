import { useState } from "react";
import styles from "./styles/toolbar.module.css";

export function Toolbar({ customer }) {
  const [exported, setExported] = useState(false);
  return (
    <div className={styles.bar}>
      <div className="badge">
        <span id="customer">{customer}</span>
      </div>
      <div className="actions">
        <button type="button" id="export" style={{ marginLeft: 3 }} onClick={() => setExported(true)}>
          {exported ? "Exported" : "Export"}
        </button>
        <div className="toast-layer" />
      </div>
    </div>
  );
}

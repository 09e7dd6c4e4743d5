{
  const logs = [];
  for (const level of ["log", "error"]) {
    const original = console[level];
    console[level] = (...args) => {
      logs.push({ ts: Date.now(), level, args });
      original(...args);
    };
  }
  const actions = {
    logs: () => logs,
    read: (element) => [{ tag: element.localName, id: element.id, textContent: element.textContent }],
    click: (element) => element.click() ?? {},
    fill(element, value) {
      Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(element, value);
      return element.dispatchEvent(new Event("input", { bubbles: true }));
    },
  };
  const socket = new WebSocket(`ws://127.0.0.1:${document.currentScript.dataset.port}`);
  socket.onmessage = ({ data }) => {
    const { id, action, selector, value } = JSON.parse(data);
    const element = selector && (document.querySelector(selector) ?? document.documentElement);
    socket.send(JSON.stringify({ id, value: actions[action](element, value) }));
  };
}

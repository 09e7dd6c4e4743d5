// The app's dev server. It knows nothing of Tabwire.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const page = (body) =>
  `<!doctype html><html lang="en"><title>Engines</title><link rel="stylesheet" href="/style.css">${body}`;
const routes = {
  "/": [200, "text/html", page('<div id="root"></div><script src="/bundle.js"></script>')],
  "/next": [200, "text/html", page("<h1>Next page</h1>")],
  "/bundle.js": [200, "text/javascript", readFileSync("bundle.js")],
  "/style.css": [200, "text/css", readFileSync("style.css")],
  "/dot.svg": [200, "image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'],
  "/api/save": [422, "application/json", '{"error":"name is taken"}'],
  "/api/load": [200, "text/plain", "real"],
};
const server = createServer((request, response) => {
  if (request.url === "/endless") return void response.writeHead(200).write(" ".repeat(2000));
  const [status, type, body] = routes[request.url] ?? [204, "text/plain", ""];
  response.writeHead(status, { "content-type": type }).end(body);
});
server.listen(0, "127.0.0.1", () => console.log(`Ready at http://localhost:${server.address().port}/`));

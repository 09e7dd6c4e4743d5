// A web server for a test's pages.
import { once } from "node:events";
import { createServer } from "node:http";

const TYPES = { js: "text/javascript", css: "text/css", json: "application/json", svg: "image/svg+xml" };

/**
 * `routes` maps a path to a handler, or to a text whose type follows from the path's ending. An HTML text with no
 * doctype is a body, and gets a document with `scriptTag` around it. Routes may be added later.
 */
export async function serveSite(routes, scriptTag, host = "127.0.0.1") {
  const server = createServer((request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    const route = routes[path];
    if (typeof route === "function") return route(request, response);
    if (route === undefined) return response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
    const type = TYPES[path.split(".").pop()] ?? "text/html";
    const isBody = type === "text/html" && !/^\s*<!doctype/i.test(route);
    const head = `<!doctype html><html lang="en"><head>${scriptTag}<title>Test page</title></head>`;
    response.writeHead(200, { "content-type": `${type}; charset=utf-8` });
    response.end(isBody ? `${head}<body>${route}</body></html>` : route);
  });
  await once(server.listen(0, host), "listening");
  const { port } = server.address();
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { routes, server, port, url: `http://localhost:${port}`, close };
}

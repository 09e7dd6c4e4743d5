// The back end of the apps here, as a middleware for their dev servers.
import { json } from "node:stream/consumers";

export async function api(request, response, next) {
  if (!request.url.startsWith("/api/")) return next();
  const { amount, title } = await json(request);
  const error =
    request.url === "/api/invoices"
      ? typeof amount !== "number" && "amount must be a number"
      : !title && "title is required";
  response.writeHead(error ? 422 : 201, { "content-type": "application/json" });
  response.end(JSON.stringify(error ? { error } : { id: 1 }));
}

export function POST() {
  return Response.json({ error: "title is required" }, { status: 422 });
}

export async function POST(request) {
  const { title } = await request.json();
  return Response.json(title ? { id: 1 } : { error: "title is required" }, { status: title ? 201 : 422 });
}

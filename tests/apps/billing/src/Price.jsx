export function Price({ plan }) {
  const monthly = plan.price.monthly;
  return <p id="price">{monthly ? `${monthly} a month` : "Ask us"}</p>;
}

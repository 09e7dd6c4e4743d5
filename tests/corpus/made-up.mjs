// Seeded values that look like credentials. Each is new, so that none is masked only because another was.

const [DIGITS, LOWER] = ["0123456789", "abcdefghijklmnopqrstuvwxyz"];
const UPPER = LOWER.toUpperCase();
const WORDS = "amber birch cobalt dune ember fjord grove heron indigo juniper kelp lotus maple nectar otter".split(" ");

export function madeUp(seed) {
  let state = seed;
  const pick = (items) => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length];
  };
  const from = (alphabet) => (length) => Array.from({ length }, () => pick(alphabet)).join("");
  const [digits, base62] = [from(DIGITS), from(DIGITS + LOWER + UPPER)];
  const hex = from(`${DIGITS}abcdef`);
  const word = () => pick(WORDS) + from("aeiou")(1) + from("lmnrst")(1) + from("aeiou")(1);
  const part = (claims) => Buffer.from(JSON.stringify(claims)).toString("base64url");
  return {
    digits,
    hex,
    base62,
    word,
    upper: from(`${UPPER}234567`),
    base64: (length) => `${from(`${DIGITS}${LOWER}${UPPER}+/`)(length - 1)}=`,
    base64url: from(`${DIGITS}${LOWER}${UPPER}-_`),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    password: () => `${word()}${digits(2)}`,
    strong: () => `${from(UPPER)(1)}${word()}${pick("!*^~")}${digits(3)}${pick("!*^~")}`,
    phrase: () => [word(), word(), word()].join(" "),
    jwt: () => `${part({ alg: "HS256" })}.${part({ sub: base62(8) })}.${base62(43)}`,
    card(start = "4", length = 16) {
      const body = start + digits(length - start.length - 1);
      const weighted = [...body].reverse().map((digit, place) => Number(digit) * (place % 2 ? 1 : 2));
      const sum = weighted.reduce((total, value) => total + (value > 9 ? value - 9 : value), 0);
      return body + ((10 - (sum % 10)) % 10);
    },
  };
}

/** Cases of one channel: each template with each maker's value in place of `§`. */
export function cases(channel, makers, templates) {
  return templates.flatMap((template) =>
    makers.map((make) => {
      const secret = make();
      return { channel, secret, text: template.replaceAll("§", () => secret) };
    }),
  );
}

/** Whether `text` shows the secret, or either half of a long one. */
export function shows(text, secret) {
  const readable = text.replace(/(\[|%5B)redacted:[^\]%]*/g, "");
  if (/^\d{1,8}$/.test(secret)) return new RegExp(`(?<![\\d.])${secret}(?!\\d)`).test(readable);
  const halves = secret.length < 24 ? [] : [secret.slice(-12), secret.slice(secret.length / 2).slice(0, 12)];
  return [secret, ...halves].some((piece) => readable.includes(piece));
}

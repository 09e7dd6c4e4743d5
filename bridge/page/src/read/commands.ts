export { evaluate } from "./evaluate";
export { inspect } from "./inspect";
export { setAttribute, setStyle, setText } from "./previews";
export { getHtml, queryDom } from "./query";
export { screenshot } from "./screenshot";
export { takeSnapshot } from "./snapshot";

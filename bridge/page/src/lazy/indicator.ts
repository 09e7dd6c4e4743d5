export { Indicator } from "../panel/shell/indicator";

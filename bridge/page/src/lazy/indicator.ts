export { Indicator } from "../panel/indicator/indicator";

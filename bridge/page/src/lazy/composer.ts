export { Card } from "../panel/composer/card";

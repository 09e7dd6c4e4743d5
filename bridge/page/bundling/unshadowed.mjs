// A form's fields, and a document's named images, forms and frames, hide the DOM properties that have their names:
// https://html.spec.whatwg.org/#dom-form-nameditem and https://html.spec.whatwg.org/#dom-document-nameditem

/**
 * A form or a document as it is without its named elements, and any other value as it is.
 * Its text goes into each file of the build, so it uses nothing outside itself.
 * @param {any} value
 */
export function unshadowed(value) {
  const tag = value?.[Symbol.toStringTag];
  if (tag !== "HTMLFormElement" && tag !== "HTMLDocument") return value;
  const isPrototype = Object.hasOwn(value, Symbol.toStringTag);
  if (isPrototype) return value;
  return new Proxy(
    {},
    {
      get(_, name) {
        let property = value[name];
        const isNamedElement = typeof property === "object" && name !== "location" && Object.hasOwn(value, name);
        if (isNamedElement) property = Reflect.get(Object.getPrototypeOf(value), name, value);
        return typeof property === "function" ? property.bind(value) : property;
      },
    },
  );
}

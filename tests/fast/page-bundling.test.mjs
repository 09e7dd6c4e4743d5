import assert from "node:assert/strict";
import { test } from "node:test";
import { guardReads } from "../../bridge/page/bundling/guard-reads.mjs";

class Form {
  get parentElement() {
    return "body";
  }
  matches() {
    return this instanceof Form;
  }
}
Form.prototype[Symbol.toStringTag] = "HTMLFormElement";

const field = { value: {} };
const form = Object.defineProperties(new Form(), { parentElement: field, matches: field, host: field });
const run = (code) => new Function("form", "Form", `${guardReads(`function run(){${code}}`)};return run()`)(form, Form);

test("guarded code reads past a form's fields, and otherwise means the same", () => {
  for (const [code, expected] of [
    ["return form.parentElement", "body"],
    ["return[form][0].matches()", true],
    ["return form.host", undefined],
    ["const{parentElement:a}=form;return a", "body"],
    ["return{a:form}?.a.parentElement", "body"],
    ["return form.missing?.a.parentElement.b()", undefined],
    ["return form.missing?.().parentElement", undefined],
    ["return(0,form).parentElement", "body"],
    ["return Form.prototype.matches.call(form)", true],
    ["const a={id:1,body:{title:Form}};a.id++;a.id+=1;return[a.id,new a.body.title instanceof Form]", [3, true]],
    ['return"a b".normalize()', "a b"],
  ]) {
    assert.deepEqual(run(code), expected, code);
  }
});

// Three editors with the same three paragraphs, and masked fields.
import { EditorView as CodeMirror } from "@codemirror/view";
import { registerRichText } from "@lexical/rich-text";
import IMask from "imask";
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from "lexical";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView as ProseMirror } from "prosemirror-view";
import { useEffect, useRef } from "react";
import { mount } from "./mount.jsx";

const LINES = ["First", "Second", "Third"];

/** `attach` gets the element and the function that reports its lines or value. */
function example(Tag, attach) {
  return function Attached({ onChange }) {
    const element = useRef();
    useEffect(() => {
      attach(element.current, onChange);
    }, [onChange]);
    return <Tag id="field" ref={element} style={{ whiteSpace: "pre-wrap" }} />;
  };
}

function masked(options) {
  return example("input", (input, report) => {
    const mask = IMask(input, options);
    mask.on("accept", () => report(mask.unmaskedValue));
  });
}

mount({
  contenteditable: example("div", (element, report) => {
    element.contentEditable = "true";
    element.innerHTML = LINES.map((line) => `<p>${line}</p>`).join("");
    element.oninput = () => report([...element.children].map((line) => line.textContent));
  }),
  ProseMirror: example("div", (element, report) => {
    const doc = schema.node(
      "doc",
      null,
      LINES.map((line) => schema.node("paragraph", null, schema.text(line))),
    );
    const view = new ProseMirror(element, {
      state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }),
      dispatchTransaction(transaction) {
        view.updateState(view.state.apply(transaction));
        report(view.state.doc.children.map((line) => line.textContent));
      },
    });
  }),
  Lexical: example("div", (element, report) => {
    const editor = createEditor();
    element.contentEditable = "true";
    editor.setRootElement(element);
    registerRichText(editor);
    editor.update(() =>
      $getRoot().append(...LINES.map((line) => $createParagraphNode().append($createTextNode(line)))),
    );
    editor.registerUpdateListener(({ editorState }) =>
      report(
        editorState.read(() =>
          $getRoot()
            .getChildren()
            .map((line) => line.getTextContent()),
        ),
      ),
    );
  }),
  CodeMirror: example("div", (parent, report) => {
    const extensions = [CodeMirror.updateListener.of(({ state }) => report(state.doc.toJSON()))];
    new CodeMirror({ parent, doc: LINES.join("\n"), extensions });
  }),
  phone: masked({ mask: "+1 (000) 000-0000", lazy: false }),
  amount: masked({ mask: Number, thousandsSeparator: ",", radix: "." }),
});

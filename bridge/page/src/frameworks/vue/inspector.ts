// The Vue components around an element.

import type { Site } from "@wire/source";
import type { Inspector } from "../adapter";
import { MAX_OWNERS, nameOfFile, type TemplateOwner, templateInspector } from "../template";

interface Definition {
  name?: string;
  __name?: string;
  __file?: string;
}

interface VNode {
  type: string | Definition;
  props: Record<string, unknown> | null;
  children: unknown;
  /** The component whose template has it, which for slot content is not its parent. */
  ctx: Instance | null;
}

interface Instance {
  type: Definition;
  vnode: VNode;
  subTree: VNode;
  parent: Instance | null;
  props: object;
  data: object;
  devtoolsRawSetupState?: Record<string, Binding>;
}

type Binding = { __v_isRef?: boolean; __v_raw?: unknown; effect?: unknown } | null | undefined;

export const inspector: Inspector = templateInspector(ownersOf);

function ownersOf(element: Element): TemplateOwner[] | undefined {
  const { __vnode, __vueParentComponent } = element as { __vnode?: VNode; __vueParentComponent?: Instance };
  if (!__vnode) return undefined;
  const owners: TemplateOwner[] = [];
  let vnode = __vnode;
  for (let next = vnode.ctx ?? __vueParentComponent; next && owners.length < MAX_OWNERS; ) {
    const instance: Instance = next;
    const file = instance.type.__file;
    owners.push({
      site: file ? siteOf(vnode, file, vnode === instance.subTree) : undefined,
      name: nameOf(instance.type),
      file,
      props: () => ({ ...instance.props }),
      state: () => stateOf(instance),
    });
    vnode = instance.vnode;
    next = vnode.ctx ?? instance.parent ?? undefined;
  }
  return owners;
}

function nameOf(definition: Definition): string {
  return definition.name ?? definition.__name ?? nameOfFile(definition.__file);
}

/** Vue keeps no lines, so the hub looks for the one tag in the template that fits. */
function siteOf({ type, props, children }: VNode, file: string, root: boolean): Site {
  const short = (value: unknown): string | null => (typeof value === "string" && value.length < 500 ? value : null);
  const attributes = Object.entries(props ?? {}).map(([name, value]) => [name, name === "value" ? null : short(value)]);
  const name = typeof type === "string" ? type : nameOf(type);
  return {
    kind: "tag",
    file,
    tag: { name, root, attributes: Object.fromEntries(attributes), text: short(children) ?? undefined },
  };
}

function stateOf({ data, devtoolsRawSetupState: bindings = {} }: Instance): Record<string, unknown> {
  const state: Record<string, unknown> = { ...data };
  for (const [name, binding] of Object.entries(bindings)) {
    if (binding?.__v_isRef && !binding.effect) state[name] = binding;
    else if (binding?.__v_raw && name !== "props") state[name] = binding.__v_raw;
  }
  return state;
}

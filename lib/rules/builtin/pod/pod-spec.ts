/** Questions about a pod spec that several checks ask. */
import { suggestDeclared } from '../../../core/suggest';
import { quote } from '../../../core/value';
import type { Field } from '../../../schema/field';
import { undeclaredName } from '../rules';

/** Whether a field belongs to a Pod, for which the server fills in and checks more than for a template. */
export function isInPod(field: Field): boolean {
  return field.root.schema?.name === 'core.v1.Pod';
}

export function isInStatefulSet(field: Field): boolean {
  return field.root.schema?.name === 'apps.v1.StatefulSet';
}

export function containerLists(spec: Field): Field[] {
  return [spec.get('containers'), spec.get('initContainers')];
}

export function allContainers(spec: Field): readonly Field[] {
  const { items } = spec.get('containers');
  return spec.has('initContainers') ? items.concat(spec.get('initContainers').items) : items;
}

/** Whether a flag that Go holds by value is certainly off. */
export function isOff(flag: Field): boolean {
  return flag.isAbsent || flag.boolean === false;
}

/** The things of one kind that a pod declares, by name. */
export class Declared {
  private readonly byName = new Map<string, Field>();
  /** A token stands where a name could be. */
  private isOpen = false;

  constructor(private readonly what: string) {}

  static in(what: string, ...lists: Field[]): Declared {
    return lists.reduce((declared, list) => declared.add(list), new Declared(what));
  }

  /** The first of a name counts. */
  add(list: Field, nameOf = (item: Field): Field => item.get('name')): this {
    this.isOpen ||= list.isUnknown;
    for (const item of list.items) {
      const { text, isUnknown } = nameOf(item);
      this.isOpen ||= isUnknown;
      if (text !== undefined && !this.byName.has(text)) this.byName.set(text, item);
    }
    return this;
  }

  find(name: string | undefined): Field | undefined {
    return name === undefined ? undefined : this.byName.get(name);
  }

  mayHave(name: Field): boolean {
    return this.isOpen || (name.isUnknown ? this.byName.size > 0 : this.find(name.text) !== undefined);
  }

  /** Reports a reference to a name that is certainly not among them. */
  check(reference: Field, name = reference.text): void {
    if (name === undefined || this.isOpen || this.byName.has(name)) return;
    const fix = this.byName.size === 0 ? `declare that ${this.what}.` : suggestDeclared(name, this.byName.keys());
    reference.report(undeclaredName, `The pod has no ${this.what} named ${quote(name)}.`, fix);
  }
}

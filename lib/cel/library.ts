import { oncePer } from '../core/once';
import { type CelType, celType } from './types';
import type { CelValue } from './values';

/** Takes a method's target first. Its arguments have the types of its signature. */
export type Implementation = (...args: never[]) => CelValue;

/**
 * Functions by signature: `size(list<A>) int`, or `string.trim() string` for a method.
 * `int|string` stands for one overload for each, the same wherever `$` repeats it.
 */
export type Functions = Readonly<Record<string, Implementation>>;

export interface Overload {
  readonly method: boolean;
  readonly parameters: readonly CelType[];
  readonly result: CelType;
  /** The first Kubernetes 1.x that takes it in a new CRD. */
  readonly since: number;
  readonly run: Implementation;
}

const SIGNATURE = /^(?:(\S+?)\.)?([^.(]+)\((.*)\) (\S+)$/;

function readType(text: string): CelType {
  const [, name = '', params] = /^(\w+)(?:<(.*)>)?$/.exec(text) ?? [];
  if (params === undefined) return celType(name);
  const comma = name === 'map' ? params.indexOf(',') : -1;
  return celType(name, ...(comma < 0 ? [params] : [params.slice(0, comma), params.slice(comma + 1)]).map(readType));
}

function expand(signature: string): string[] {
  const [choices] = /\w+(?:\|\w+)+/.exec(signature) ?? [];
  if (choices === undefined) return [signature];
  return choices.split('|').map((choice) => signature.replace(choices, choice).replaceAll('$', choice));
}

interface Declared {
  readonly signature: string;
  readonly since: number;
  readonly run: Implementation;
}

/** The functions that rules may call. In a signature, `::` stands for the dot of a name such as `sets.contains`. */
export class Library {
  private readonly declared = new Map<string, Declared[]>();

  add(functions: Functions, since = 0): this {
    for (const [signature, run] of Object.entries(functions)) {
      const name = signature.slice(signature.indexOf('.') + 1, signature.indexOf('(')).replace('::', '.');
      this.declared.set(name, [...(this.declared.get(name) ?? []), { signature, since, run }]);
    }
    return this;
  }

  has(name: string): boolean {
    return this.declared.has(name);
  }

  get names(): Iterable<string> {
    return this.declared.keys();
  }

  readonly overloads = oncePer((name: string): readonly Overload[] =>
    (this.declared.get(name) ?? []).flatMap(({ signature, since, run }) =>
      expand(signature).map((text): Overload => {
        const [, target = '', , args = '', result = ''] = SIGNATURE.exec(text) ?? [];
        const parameters = [target, ...args.split(', ')].filter((type) => type !== '').map(readType);
        return { method: target !== '', parameters, result: readType(result), since, run };
      }),
    ),
  );
}

import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { Unknown } from '../../core/unknown';
import type { Value } from '../../core/value';
import { groupOf } from '../../kubernetes/identity';
import { builtinKind } from '../../schema/builtin';
import type { SourcedObject } from '../../synth/read/sources';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import { silentReader, type TokenReader } from '../../terraform/tokens/token-reader';

/** What tells a set's objects apart, as text: a token is spelled by its expression, which outlasts a synth. */
export interface ObjectName {
  readonly group: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export class ObjectNamer {
  private readonly reader: TokenReader;

  constructor(
    scope: Construct,
    private readonly defaultNamespace: string | undefined,
  ) {
    this.reader = silentReader(TerraformStack.of(scope));
  }

  /** What the input stands for so far. It links no stacks and reports nothing. */
  read(input: unknown): Value | undefined {
    return this.reader.read(input);
  }

  textOf(input: unknown): string {
    if (typeof input === 'string' && !mayHoldMarker(input)) return input;
    const value = this.reader.read(input);
    return typeof value === 'string' || value instanceof Unknown ? value.toString() : '';
  }

  /** It rests on no CRD, so that giving one to addCrds later moves nothing in the state. */
  nameOf({ object }: SourcedObject): ObjectName {
    const [apiVersion, kind] = [this.textOf(object.apiVersion), this.textOf(object.kind)];
    const metadata = object.metadata as Record<string, unknown> | undefined;
    const namespaced = builtinKind(apiVersion, kind)?.namespaced ?? true;
    const namespace = namespaced ? this.textOf(metadata?.namespace) || this.textOf(this.defaultNamespace) : '';
    return { group: groupOf(apiVersion), kind, namespace, name: this.textOf(metadata?.name) };
  }
}

/** The construct id. Users' states hold addresses that are made from it: the form may never change. */
export function objectId({ group, kind, namespace, name }: ObjectName): string {
  const id = [group === '' ? kind : `${kind}.${group}`, namespace, name].filter((part) => part !== '').join('_');
  return id.replace(/[/{}]/g, '-') || 'object';
}

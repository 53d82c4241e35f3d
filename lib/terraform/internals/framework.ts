import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';

const JSII_TYPE = Symbol.for('jsii.rtti');

/** The package and version that a class or one of its bases comes from, such as `cdktn 0.24.0`. */
export function frameworkOf(type: object | null): string | undefined {
  if (type === null) return undefined;
  const { fqn = '', version = '' } = (type as { [JSII_TYPE]?: Record<string, string> })[JSII_TYPE] ?? {};
  const name = /^cdkt[fn](?=\.)/.exec(fqn)?.[0];
  return name === undefined ? frameworkOf(Object.getPrototypeOf(type)) : `${name} ${version}`;
}

/** Constructs of two frameworks in one App crash synth, with an error that names neither. */
export function assertOneFramework(constructs: readonly IConstruct[]): void {
  const loaded = frameworkOf(TerraformStack);
  for (const construct of constructs) {
    const other = frameworkOf(construct.constructor) ?? loaded;
    if (other === loaded) continue;
    throw new Error(
      `${construct.node.path || 'The App'} is built on ${other}, and cdktf-safe-k8s has loaded ${loaded}. ` +
        'An App needs a single framework. Run "npm ls cdktf cdktn" to see what installs each. For cdktn, remove cdktf ' +
        'and the @cdktf/provider-* packages from package.json, and import from cdktn and its bindings.',
    );
  }
}

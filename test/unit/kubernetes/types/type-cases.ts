/** Code for the compiler, each piece after PRELUDE. `npm run test:release` gives it to TypeScript 5.4 too. */
export const PRELUDE = `
import type { ManifestConfig } from '@cdktf/provider-kubernetes/lib/manifest';
import { DeploymentV1 } from '@cdktf/provider-kubernetes/lib/deployment-v1';
import { type IResolvable, type TerraformStack, type TerraformVariable, Token } from 'cdktf';
import { ConfigMapVolume, type k8s, type KubeObject, type ManifestSource, SafeManifest, type SafeManifestProps, SafeManifestSet, terraformExpression } from 'cdktf-safe-k8s';
declare const stack: TerraformStack, v: TerraformVariable, token: IResolvable, flag: boolean, text: string;
`;

export const deployment = (spec: string) =>
  `{ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { ${spec} } }`;
export const container = (fields: string) =>
  deployment(`template: { spec: { containers: [{ name: 'a' }, { name: 'b', ${fields} }] } }`);

/** The two ways in which an object goes in. */
export const USES = {
  manifest: (object: string) => `new SafeManifest(stack, 'x', { manifest: ${object} });`,
  set: (object: string) =>
    `new SafeManifestSet(stack, 'x', { sources: [{ path: 'a' }, { apiVersion: 'v1', kind: 'Namespace' }, ${object}] });`,
};

const OTHER_LIBRARY = `
interface Labels { app: string }
interface Meta { name?: string; labels?: Labels; creationTimestamp?: Date; annotations?: Record<string, unknown> }
interface Container { name: string; imagePullPolicy?: string; args?: readonly string[]; fromTheFuture?: boolean }
interface Pod { apiVersion?: 'v1'; kind?: 'Pod'; metadata?: Meta; spec: { containers: ReadonlyArray<Container> } }
declare class V1Pod { apiVersion?: string; kind?: string; metadata?: Meta; static discriminator?: string }
declare const pod: Pod, model: V1Pod, meta: Meta, containers: Container[];
`;

/** An object, and any declarations that it needs. */
export const VALID_OBJECTS: Record<string, [object: string, declarations?: string]> = {
  'a built-in kind': [container("ports: [{ containerPort: 80 }], resources: { limits: { cpu: 1, memory: '1Gi' } }")],
  'string tokens': [deployment("replicas: v.stringValue, paused: terraformExpression('true'), selector: text")],
  'number tokens': [container("env: [{ name: 'N', value: v.numberValue }], ports: [{ containerPort: v.numberValue }]")],
  'list and map tokens': [container('env: v.listValue, resources: { limits: Token.asStringMap(token) }')],
  resolvables: [
    container('image: token, stdin: token, args: token, env: [token], resources: token, lifecycle: v.value'),
  ],
  'tokens at the top': ["{ apiVersion: 'v1', kind: 'ConfigMap', metadata: text, data: { [text]: token } }"],
  'null and undefined': [container('image: null, args: [null, undefined], resources: null, env: undefined')],
  'conditions and spreads': [
    container("env: [...(flag ? [{ name: 'A' }] : []), flag ? { name: 'B' } : text], ...(flag && { tty: text })"),
  ],
  'a bigint': [deployment('template: { spec: { activeDeadlineSeconds: 9007199254740993n } }')],
  'a custom resource': [
    "{ apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: text }, path: 1, spec: { a: [1] } }",
  ],
  "Knative's Service": [
    "{ apiVersion: 'serving.knative.dev/v1', kind: 'Service', spec: { template: {}, traffic: [] } }",
  ],
  'tokens in a custom resource': ["{ apiVersion: 'a.b/v1', kind: 'C', metadata: { labels: text }, spec: { a: 1 } }"],
  any: ['JSON.parse(text)'],
  'a record': ['parsed', 'declare const parsed: Record<string, unknown>;'],
  'an object': ['parsed', 'declare const parsed: object;'],
  'a KubeObject': ['{ ...parsed, metadata: { ...parsed.metadata, name: text } }', 'declare const parsed: KubeObject;'],
  'a record as a field': [deployment('template: parsed'), 'declare const parsed: Record<string, unknown>;'],
  'widened strings': ['widened', `const widened = ${deployment('replicas: 1')};`],
  'as const': ['frozen', `const frozen = ${container("args: ['a']")} as const;`],
  'one of two kinds': [
    `flag ? ${deployment('replicas: 1')} : { apiVersion: 'v1', kind: 'Service', spec: { ports: [] } }`,
  ],
  'a kind that is one of two': [
    "{ apiVersion: 'apps/v1', kind: flag ? 'Deployment' : 'StatefulSet', spec: { serviceName: 'a' } }",
  ],
  "another library's interface": ['pod', OTHER_LIBRARY],
  "another library's class": ['model', OTHER_LIBRARY],
  "another library's parts": ["{ apiVersion: 'v1', kind: 'Pod', metadata: meta, spec: { containers } }", OTHER_LIBRARY],
  'our own types': [
    'typed',
    `const web: k8s.core.v1.Container = { name: 'web', resources: token, stdin: token, imagePullPolicy: text };
     const typed: k8s.apps.v1.Deployment = { apiVersion: 'apps/v1', spec: { template: { spec: { containers: [web] } } } };`,
  ],
};

const inBothUses = (object: string) => `${USES.manifest(object)} ${USES.set(object)}`;

export const VALID_CODE: Record<string, string> = {
  "the provider's props": "declare const props: ManifestConfig; new SafeManifest(stack, 'x', props);",
  'sources that are no objects': `
    // @ts-expect-error
    new SafeManifestSet(stack, 'a', { sources: [{ path: true }] });
    // @ts-expect-error
    new SafeManifestSet(stack, 'b', { sources: ['deploy'] });`,
  'a subclass': `
    class Web extends SafeManifest {
      constructor(id: string, props: Omit<SafeManifestProps, 'manifest'>) {
        super(stack, id, { ...props, manifest: ${deployment('replicas: 1')} });
      }
    }
    const all: SafeManifest[] = [new Web('web', {}), new SafeManifest(stack, 'x', { manifest: ${deployment('')} })];
    all[0].manifest = { kind: 'Other' };`,
  'a subclass that names its kind': `
    class Web extends SafeManifest<k8s.apps.v1.Deployment> {}
    new Web(stack, 'a', { manifest: ${deployment('replicas: 1')} });
    // @ts-expect-error
    new Web(stack, 'b', { manifest: ${deployment('replica: 1')} });`,
  'a list of sources': `
    declare const sources: ManifestSource[], objects: readonly KubeObject[], files: string[];
    new SafeManifestSet(stack, 'a', { sources, transform: (object) => (object.kind === 'Job' ? undefined : object) });
    new SafeManifestSet(stack, 'b', { sources: [...objects, ...files.map((path) => ({ path })), { yaml: text }] });
    new SafeManifestSet(stack, 'c', { sources: [] });`,
  volumes: `
    const files = new ConfigMapVolume(stack, 'files', { name: 'a', namespace: 'b', files: { 'a.conf': 'text' } });
    const typed: k8s.core.v1.PodSpec = { volumes: [files.volume], containers: [{ volumeMounts: [files.mount('/a')] }] };
    ${inBothUses(deployment("template: { metadata: { annotations: files.podAnnotations }, spec: { volumes: [files.volume], containers: [{ volumeMounts: [files.mount('/a')] }] } }"))}
    new DeploymentV1(stack, 'web', {
      metadata: {},
      spec: {
        template: {
          metadata: { annotations: files.podAnnotations },
          spec: { volume: [files.typedVolume], container: [{ name: 'a', volumeMount: [files.mount('/a', { file: 'a.conf' })] }] },
        },
      },
    });`,
  'generic functions': `
    function a<T extends KubeObject>(object: T) { ${inBothUses('object')} }
    function b<T extends { apiVersion: string; kind: string }>(object: T) { ${inBothUses('object')} }
    function c<T extends k8s.apps.v1.Deployment>(object: T) { ${inBothUses('object')} }
    function d<T>(spec: T) { ${inBothUses("{ apiVersion: 'a.b/v1', kind: 'C', spec }")} }
    function e<T extends string>(name: T) { ${inBothUses("{ apiVersion: 'v1', kind: 'Pod', metadata: { name } }")} }
    function f<T extends string>(kind: T) { ${inBothUses("{ apiVersion: 'a.b/v1', kind, spec: {} }")} }`,
};

/** All that must compile, by name. */
export function validCode(): Record<string, string> {
  const objects = Object.entries(VALID_OBJECTS).map(([title, [object, declarations = '']]) => [
    title,
    declarations + inBothUses(object),
  ]);
  return { ...Object.fromEntries(objects), ...VALID_CODE };
}

/** An object, the text that its one error underlines, and words of the message. */
export const INVALID_OBJECTS: Record<string, [object: string, at: string, words: string]> = {
  'a misspelt field': [container('securityContex: {}'), 'securityContex', "Did you mean to write 'securityContext'?"],
  'a misspelt field alone': [deployment('replica: 1'), 'replica', "Did you mean to write 'replicas'?"],
  'a misspelt field beside a token': [container("tty: text, imag: 'a'"), 'imag', "Did you mean to write 'image'?"],
  'a misspelt field at the top': ["{ apiVersion: 'v1', kind: 'ConfigMap', datas: {} }", 'datas', "write 'data'?"],
  'a misspelt field in the metadata of a custom resource': [
    "{ apiVersion: 'a.b/v1', kind: 'C', metadata: { name: 'c', lables: {} } }",
    'lables',
    'ObjectMeta',
  ],
  'text for a number': [deployment("replicas: '3'"), 'replicas', 'not assignable'],
  'a number for text': [container("env: [{ name: 'PORT', value: 80 }]"), 'value', 'not assignable'],
  'a boolean as a label': [
    "{ apiVersion: 'v1', kind: 'Pod', metadata: { labels: { a: true } } }",
    'a',
    'not assignable',
  ],
  'text for a list': [container("command: 'sh'"), 'command', 'not assignable'],
  'a map for a list': [container("env: { PORT: '80' }"), 'PORT', 'does not exist'],
  'a list for a map': [container('resources: [{}]'), 'resources', 'ResourceRequirements'],
};

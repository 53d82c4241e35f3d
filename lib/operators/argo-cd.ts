/** Read from Argo CD 3.5.1. It has no webhook: it stores each object, and reports on it as a condition. */
import { textsDiffer } from '../core/value';
import { describeObject } from '../kubernetes/identity';
import { rootOf } from '../rules/checked-object';
import { readYaml } from '../rules/embedded/syntax';
import type { Field } from '../schema/field';
import { anyFilled, demand } from '../rules/builtin/dsl/relations';
import { type Check, each, forbid, required } from '../rules/builtin/dsl/values';
import { atMostOneFilled, fails, fieldsAt, ignores, report, section, struct, textThat } from './dsl';
import type { Neighbours, Operator } from './operator';
import { operatorFails } from './rules';

const TOOLS = ['helm', 'kustomize', 'plugin'];

const parsesAsYaml: Check = (field) => {
  const problem = field.text && readYaml(field.text, 'values').problem;
  if (problem) report(field, `Line ${problem.line} is not valid YAML. ${problem.message}`, problem.fix);
};

/** The root of an OCI artifact needs no path. */
function source(...contents: string[]): Check {
  const path = textThat('a path within the repository', 'remove the / at its start, or write ".".', /^(?!\/)/);
  const rows = { repoURL: required, path, helm: section({ values: parsesAsYaml }) };
  return struct(rows, atMostOneFilled(...TOOLS), (field) => {
    if (TOOLS.some((tool) => field.get(tool).isFilled)) forbid(field.at('directory', 'recurse'), 'beside another tool');
    if (field.get('repoURL').text?.startsWith('oci://') === false) anyFilled(...contents)(field);
    if (field.get('chart').isFilled) demand(field.get('targetRevision'), 'for a chart');
  });
}

const refsExist: Check = (sources) => {
  const refs = sources.items.map((item) => item.get('ref').textOr(''));
  for (const file of sources.items.flatMap((item) => fieldsAt(item, 'helm.valueFiles[]'))) {
    const [, ref] = /^\$(?!ARGOCD_)([\w-]+)\//.exec(file.text ?? '') ?? [];
    if (ref && !refs.includes(undefined) && !refs.includes(ref))
      report(file, `No source has the ref ${ref}.`, `set ref: ${ref} on the source with that file.`);
  }
};

const syncOption = textThat('a sync option', 'write one exactly as CreateNamespace=true is.', /^[A-Z]\w+=[a-z]+$/);

const APPLICATION = section(
  {
    source: (field) => field.isSet && field.parent?.get('sources').isEmpty && source('path', 'chart')(field),
    sources: [each(source('path', 'chart', 'ref')), refsExist],
    destination: section({}, anyFilled('server', 'name'), atMostOneFilled('server', 'name')),
    syncPolicy: section({ syncOptions: ignores(each(syncOption)) }),
  },
  anyFilled('source', 'sources', 'sourceHydrator'),
  ignores(atMostOneFilled('sources', 'source')),
);

/** Only `*` is read. A pattern with any other special character, or a token, may take anything. */
function mayTake(pattern: Field, text: string | undefined): boolean {
  if (pattern.isUnknown || text === undefined || /[^\w.*-]/.test(pattern.text ?? '')) return true;
  return new RegExp(`^${(pattern.text ?? '').replaceAll('.', '\\.').replace(/\*+/g, '.*')}$`).test(text);
}

const noneTakes = (list: Field, { text }: Field, ...key: string[]): boolean =>
  !list.isUnknown && !list.items.some((item) => mayTake(item.at(...key), text));

function checkProject(application: Field, { index }: Neighbours): void {
  const [name, namespace] = [application.at('spec', 'project'), application.at('metadata', 'namespace')];
  const [project, another] = index
    .ofKind('AppProject.argoproj.io')
    .filter(({ identity }) => identity.name === name.text);
  if (project === undefined || another !== undefined || project.conditional) return;
  const [spec, which] = [rootOf(project).get('spec'), describeObject(project.identity)];
  const refuse = (field: Field, message: string, list: string): void =>
    field.report(operatorFails, `${which} ${message}.`, `add it to the project's ${list}.`);

  const isApart = textsDiffer(project.identity.namespace, namespace.text);
  if (isApart && namespace.text && noneTakes(spec.get('sourceNamespaces'), namespace)) {
    refuse(namespace, 'takes no Applications from this namespace', 'sourceNamespaces');
  }
  const [target, destinations] = [application.at('spec', 'destination', 'namespace'), spec.get('destinations')];
  if (target.text && destinations.isFilled && noneTakes(destinations, target, 'namespace')) {
    refuse(target, 'has no destination with this namespace', 'destinations');
  }
}

const nullsMatter = { below: 'valuesObject', instead: 'write all the values as YAML text in helm.values' };

export const operator: Operator = {
  name: 'Argo CD',
  apiVersions: ['v1alpha1'],
  kinds: {
    'Application.argoproj.io': {
      scope: 'Namespaced',
      deploysTo: ['spec', 'destination', 'namespace'],
      check: fails(struct({ spec: APPLICATION })),
      checkWithOthers: checkProject,
      nullsMatter,
    },
    'ApplicationSet.argoproj.io': {
      scope: 'Namespaced',
      nullsMatter,
      deploysTo: ['spec', 'template', 'spec', 'destination', 'namespace'],
      idleItems: { 'spec.generators': '{ list: { elements: [] } }' },
    },
    'AppProject.argoproj.io': { scope: 'Namespaced' },
  },
};

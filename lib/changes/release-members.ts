/** Helm deletes an object that leaves a release. These stop the plan where the object stays in the stack. */
import { joinParts } from '../core/unknown';
import type { ValueMap } from '../core/value';
import { describeObject, qualifiedKind, RELEASE_KIND } from '../kubernetes/identity';
import { expression, postcondition } from '../terraform/encode/blocks';
import { forEachIn, lifecycle } from './blocks';
import type { Consent } from './consent';
import { describeOn, keyOf } from './entries';
import { CHARTS_LIST, instanceOf, KEPT_LIST } from './lists';
import type { Chain } from './moves';
import { type ChangePlan, merge } from './plan';
import type { DeclaredObject } from './protected-objects';
import { aliasesOf, type Resource, type Stack } from './stack';

const RELEASE_OF = 'terraform_data.release_of';
const KEEP_IT = 'To keep it, set adopt: true and run cdktf-safe-k8s adopt. Then name it in allowDeletion';

const stopAt = (from: string, described: string): Chain => [
  from,
  instanceOf(KEPT_LIST, `${described} would be deleted as it leaves its release. ${KEEP_IT}`),
];

/** Consent to a release doesn't cover a protected object of it that the program now has as a manifest. */
function keepFormerMembers(stack: Stack, declared: readonly DeclaredObject[], consent: Consent): Chain[] {
  const keys = new Set(declared.map((object) => keyOf(object, stack.renames)));
  const manifests = declared.filter(({ resource, id, alias }) => resource.object && !consent.names(id, alias));
  return manifests.flatMap(({ id }) =>
    aliasesOf(stack, 'helm').flatMap((alias) => {
      const key = keyOf({ id, alias, role: 'member' }, stack.renames);
      return keys.has(key) ? [] : [stopAt(instanceOf(CHARTS_LIST, key), describeOn(consent.written(id), alias))];
    }),
  );
}

/** Remembers the release in which viaHelm delivered each object. */
function watchViaHelm({ resources }: Stack, consent: Consent): ChangePlan {
  const releases = resources.filter(({ release }) => release?.source === 'viaHelm');
  if (releases.length === 0) return {};
  const keysOf = ({ release, object, alias: own }: Resource): string[] => {
    const alias = release?.source === 'viaHelm' ? release.objectsAlias : own;
    return [release?.objects ?? object ?? []]
      .flat()
      .filter(({ identity }) => !consent.names(identity, alias))
      .map(({ identity }) => describeOn({ ...consent.written(identity), kind: qualifiedKind(identity) }, alias));
  };
  const owners: ValueMap = {};
  for (const each of releases) for (const key of keysOf(each)) owners[key] = describeObject(consent.written(each.id));
  const going = consent.objects
    .filter(({ kind }) => kind === RELEASE_KIND)
    .map((ref) => describeObject({ ...ref, cluster: undefined }));
  const [key, applied] = [expression('each.key').parts, expression('self.input').parts];
  const message = joinParts([...key, ' would be deleted as it leaves ', ...applied, `. ${KEEP_IT}.`]);
  const blocks = forEachIn(RELEASE_OF, owners, {
    // Allowing a release to go starts the record afresh.
    attributes: { input: expression('each.value'), triggers_replace: going },
    references: { depends_on: releases.map(({ address }) => address).sort() },
    blocks: [lifecycle(false, 'input', [postcondition('self.input == each.value', message)])],
  });
  const outside = going.length > 0 ? [] : resources.filter(({ release }) => release === undefined).flatMap(keysOf);
  const chains = outside.filter((each) => !(each in owners)).map((each) => stopAt(instanceOf(RELEASE_OF, each), each));
  return { blocks, chains };
}

export function watchReleaseMembers(stack: Stack, declared: readonly DeclaredObject[], consent: Consent): ChangePlan {
  if (consent.isForAll) return {};
  const chains = consent.namesRelease ? keepFormerMembers(stack, declared, consent) : [];
  return merge([{ chains }, watchViaHelm(stack, consent)]);
}

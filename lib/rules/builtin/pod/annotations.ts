/** The annotations of a pod or a pod template that the server reads. */
import type { TextForm } from '../../../kubernetes/formats/names';
import type { Field } from '../../../schema/field';
import { demand } from '../dsl/relations';
import { forbid, form } from '../dsl/values';
import { conflictingFields } from '../rules';
import { kept } from './gates';
import { RELATIVE_PATH } from './paths';
import { allContainers, containerLists, Declared, isInPod } from './pod-spec';
import { checkTolerationsAnnotation } from './tolerations';

const MIRROR = 'kubernetes.io/config.mirror';
const DELETION_COST = 'controller.kubernetes.io/pod-deletion-cost';
const TOLERATIONS = 'scheduler.alpha.kubernetes.io/tolerations';
const POD_SECCOMP = 'seccomp.security.alpha.kubernetes.io/pod';
const CONTAINER_SECCOMP = 'container.seccomp.security.alpha.kubernetes.io/';
const CONTAINER_APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io/';
const LOCALHOST = 'localhost/';

const COST: TextForm = {
  name: 'a 32-bit integer',
  advice: 'write a whole number in quotes, without "+" or leading zeros.',
  test: (text) => /^(0|[1-9]\d*|-\d+)$/.test(text) && Number(text) >= -(2 ** 31) && Number(text) < 2 ** 31,
};

/** The type of profile for which an annotation stands. */
function profileType(text: string): string | undefined {
  if (text.startsWith(LOCALHOST)) return 'Localhost';
  return text === 'unconfined' ? 'Unconfined' : text === 'runtime/default' ? 'RuntimeDefault' : undefined;
}

const seccompType = (text: string): string | undefined =>
  text === 'docker/default' ? 'RuntimeDefault' : profileType(text);

const PROFILE_ADVICE = 'write runtime/default, unconfined or localhost/<profile>.';

const SECCOMP_PROFILE: TextForm = {
  name: 'a seccomp profile',
  advice: PROFILE_ADVICE,
  test: (text) => seccompType(text) !== undefined && RELATIVE_PATH.test(text.replace(LOCALHOST, '')),
};

const APP_ARMOR_PROFILE: TextForm = {
  name: 'an AppArmor profile',
  advice: PROFILE_ADVICE,
  test: (text) => text === '' || profileType(text) !== undefined,
};

function checkAgreement(annotation: Field, profile: Field, typeOf = profileType): void {
  const [{ text }, type] = [annotation, profile.get('type').text];
  if (text === undefined || type === undefined) return;
  const name = profile.get('localhostProfile').text;
  if (type === typeOf(text) && (type !== 'Localhost' || name === undefined || text === LOCALHOST + name)) return;
  const message = `This annotation names another profile than the ${profile.name} field does.`;
  annotation.report(conflictingFields, message, 'remove the annotation, which the field has replaced.');
}

function checkProfilesAgree(annotations: Field, spec: Field): void {
  const ofPod = spec.get('securityContext');
  checkAgreement(annotations.get(POD_SECCOMP), ofPod.get('seccompProfile'), seccompType);
  for (const container of allContainers(spec)) {
    const [name, context] = [container.get('name').text, container.get('securityContext')];
    if (name === undefined) continue;
    checkAgreement(annotations.get(CONTAINER_SECCOMP + name), context.get('seccompProfile'), seccompType);
    const annotation = annotations.get(CONTAINER_APP_ARMOR + name);
    // In a Pod, the server turns the annotation into a profile for a container that has none.
    const inherits = context.get('appArmorProfile').isAbsent && !(isInPod(spec) && annotation.isFilled);
    checkAgreement(annotation, (inherits ? ofPod : context).get('appArmorProfile'));
  }
}

/** `holder` is a Pod or a pod template. */
export function checkPodAnnotations(holder: Field): void {
  const [annotations, spec] = [holder.at('metadata', 'annotations'), holder.get('spec')];
  const reserved = annotations.entries.filter(({ name }) => name?.includes('kubernetes.io/'));
  if (reserved.length === 0) return;
  const containers = Declared.in('container', ...containerLists(spec));
  for (const annotation of reserved) {
    const { name = '' } = annotation;
    if (name === DELETION_COST) form(COST)(annotation);
    if (name === TOLERATIONS) checkTolerationsAnnotation(annotation);
    if (name === POD_SECCOMP || name.startsWith(CONTAINER_SECCOMP)) form(SECCOMP_PROFILE)(annotation);
    if (name.startsWith(CONTAINER_APP_ARMOR)) {
      form(APP_ARMOR_PROFILE)(annotation);
      containers.check(annotation, name.slice(CONTAINER_APP_ARMOR.length));
    }
    if (name === MIRROR) {
      demand(spec.get('nodeName'), 'in a mirror pod');
      if (isInPod(spec) && kept(spec.get('resourceClaims'))) forbid(spec.get('resourceClaims'), 'in a mirror pod');
    }
  }
  checkProfilesAgree(annotations, spec);
}

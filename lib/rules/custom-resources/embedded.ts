import { API_VERSION, KIND_NAME } from '../../kubernetes/formats/names';
import { builtinType } from '../../schema/builtin';
import { Field } from '../../schema/field';
import { walk } from '../../schema/walk';
import { requiredForm, requiredName } from '../builtin/dsl/relations';
import { fields } from '../builtin/dsl/values';
import { embeddedMetadata } from '../builtin/metadata';
import { below } from './contexts';

const typeMeta = fields({ apiVersion: requiredForm(API_VERSION), kind: requiredName(KIND_NAME) });

/** An object inside another, where its CRD says `x-kubernetes-embedded-resource`. */
export function checkEmbeddedResource(resource: Field): void {
  typeMeta(resource);
  const { value = null, path, context } = resource.get('metadata');
  const metadata = Field.root(value, builtinType('meta.v1.ObjectMeta', context.target), below(context, path));
  walk(metadata);
  embeddedMetadata(metadata);
}

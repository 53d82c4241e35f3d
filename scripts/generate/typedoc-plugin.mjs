import { Converter, ReflectionKind } from 'typedoc';

/** Leaves the generated types of Kubernetes, and the augmentations of jest, out of API.md. */
export function load(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const namespace of project.getReflectionsByKind(ReflectionKind.Namespace)) project.removeReflection(namespace);
  });
}

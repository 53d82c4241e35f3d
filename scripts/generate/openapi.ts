import { readOpenApi, type ServerSchemas } from '../../lib/schema/builtin/openapi';
import { type Api, basePath, type Json } from '../cluster/api';

export async function readSchemas(api: Api): Promise<ServerSchemas> {
  const result: ServerSchemas = { kinds: [], types: new Map() };
  const groups: Json[] = (await api.request('GET', '/apis')).body.groups;
  for (const apiVersion of ['v1', ...groups.flatMap((group) => group.versions.map((v: Json) => v.groupVersion))]) {
    const resources: Json[] = (await api.request('GET', basePath(apiVersion))).body.resources;
    const document = await api.request('GET', `/openapi/v3${basePath(apiVersion)}`);
    if (!document.ok) throw new Error(`No OpenAPI document for ${apiVersion}: ${document.body.message}`);
    const { kinds, types } = readOpenApi(apiVersion, document.body, resources);
    result.kinds.push(...kinds);
    for (const [name, fields] of types) result.types.set(name, fields);
  }
  return result;
}

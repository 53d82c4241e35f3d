/**
 * The API server may allocate a node port only if that field is computed, and the provider then sends its last value
 * again, by position in the list, unless the configuration there has changed. So each port asks for a node port with a
 * zero that is spelled after the port: `"0e443"`, which the provider reads as the number 0. When another port takes its
 * position the spelling changes, and the API server keeps each node port with the name of its port.
 */
import { rewriteItems } from '../../core/rewrite';
import { isMap, unknownsIn, type Value, valueAt, type ValueMap } from '../../core/value';

const ZEROS: Readonly<Record<string, string>> = { TCP: '0', UDP: '00', SCTP: '000' };

/** A Service's manifest that asks for its node ports, and the fields that must be computed for that. */
export function withNodePorts(written: ValueMap, manifest: ValueMap): { manifest: ValueMap; computed: string[] } {
  const { spec } = manifest;
  const computed: string[] = [];
  if (!isMap(spec) || !Array.isArray(spec.ports) || (spec.type !== 'NodePort' && spec.type !== 'LoadBalancer')) {
    return { manifest, computed };
  }
  const allocates = spec.allocateLoadBalancerNodePorts !== false;
  const ports = rewriteItems(spec.ports, (port, index): Value => {
    if (!isMap(port) || port.nodePort !== undefined) return port;
    // Where none is allocated, a zero gives back the one that the Service has.
    if (!allocates && valueAt(written, 'spec', 'ports', index, 'nodePort') !== 0) return port;
    const isKnown = unknownsIn([port.port ?? null, port.protocol ?? null]).length === 0;
    computed.push(`spec.ports[${index}]${isKnown ? '.nodePort' : ''}`);
    if (!isKnown) return { ...port, nodePort: allocates ? null : 0 };
    return { ...port, nodePort: allocates ? `${ZEROS[String(port.protocol ?? 'TCP')] ?? 0}e${String(port.port)}` : 0 };
  });
  return { manifest: { ...manifest, spec: { ...spec, ports } }, computed };
}

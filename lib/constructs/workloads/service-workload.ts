import { Token } from 'cdktf';
import type { Construct } from 'constructs';
import { assertArgument } from '../../core/arguments';
import type { core } from '../../kubernetes/types/generated/types';
import { blockedRoute } from '../../rules/props/rules';
import type { ResourceReader } from '../../synth/read/resource-reader';
import { type FromProp, given, ifAny, isWrittenMap, madeFrom, mergeMaps, plain } from '../props/from-prop';
import { PropChecker } from '../props/prop-checker';
import type { PropTypes } from '../props/prop-types';
import { isHttps, type NamedPort, servicePort } from './ports';
import { WORKLOAD_PROP_TYPES, type WorkloadProps } from './props';
import { checkExposeProps, type ExposeProps, type Exposure, fitOneObject, routeOf } from './routes';
import { type Delivered, Workload, type WorkloadKind } from './workload';

/** What a Deployment, a StatefulSet and a DaemonSet take. */
export interface ServiceWorkloadProps<Port extends string = string> extends WorkloadProps<Port> {
  /** Any other field of its Service, merged over the rest, or `false` for none. @example { spec: { type: 'LoadBalancer' } } */
  readonly service?: core.v1.Service | false;
}

export const SERVICE_WORKLOAD_PROP_TYPES: PropTypes = {
  ...WORKLOAD_PROP_TYPES,
  service: { wanted: 'fields of a Service, or false', test: (service) => service === false || isWrittenMap(service) },
};

interface Route {
  readonly name: string;
  readonly calls: Exposure[];
  delivered?: Delivered;
}

/** A workload whose pods keep running, and that has a Service if it has ports. */
export abstract class ServiceWorkload<Port extends string = string> extends Workload<Port> {
  private readonly service?: core.v1.Service;
  private readonly routes: Route[] = [];

  /** @internal */
  protected constructor(scope: Construct, id: string, written: ServiceWorkloadProps, kind: WorkloadKind) {
    super(scope, id, written, kind);
    const { service } = this.props as ServiceWorkloadProps;
    const { ports, selector } = this.pod;
    // The pods of a StatefulSet get their names in DNS from a headless Service.
    const namesPods = kind.kind === 'StatefulSet';
    if (service === false || (ports.length === 0 && !service && !namesPods)) return;
    const clusterIP = namesPods && (service?.spec?.type ?? 'ClusterIP') === 'ClusterIP' ? 'None' : undefined;
    const spec = { clusterIP, selector, ports: ifAny(ports.map(servicePort)) };
    const object = this.withProp('service', this.object('v1', 'Service', { spec }));
    this.deliver(object);
    this.service = plain(object) as core.v1.Service;
  }

  /** @internal */
  protected get serviceName(): FromProp | undefined {
    const name = this.service?.metadata?.name ?? this.name;
    return given(name === this.name ? ['name'] : ['service', 'metadata', 'name'], name);
  }

  /** The name of its Service in the cluster's DNS: `<name>.<namespace>.svc`. */
  get host(): string {
    this.checkService('host', new PropChecker(this));
    return `${String(this.serviceName?.value)}.${this.namespace}.svc`;
  }

  /** The address of a port in the cluster, by default the first TCP one. It starts with `https` if the port's name does. */
  url(port?: Port): string {
    const checker = new PropChecker(this);
    const target = this.portOfService('url', port, checker);
    if (target === undefined) return 'http://invalid';
    // No proxy stands behind a headless Service to change the port.
    const number = (this.service?.spec?.clusterIP === 'None' ? undefined : target.port) ?? target.containerPort;
    return `${isHttps(target) ? 'https' : 'http'}://${this.host}:${Token.isUnresolved(number) ? Token.asString(number) : number}`;
  }

  /** Sends a host's requests to the workload, through an Ingress or an HTTPRoute. Call it for each host and path. */
  expose(written: ExposeProps<Port>): this {
    assertArgument(isWrittenMap(written), 'expose takes { host }', written);
    const checker = new PropChecker(this);
    const props = checkExposeProps(checker, written);
    const port = this.portOfService('expose', props.port, checker);
    if (port === undefined || props.host === undefined) return this;

    const call = { ...props, port, callSite: checker.origin.callSite };
    const ofKind = this.routes.filter(({ calls }) => !calls[0]?.gateway === !call.gateway);
    let route = ofKind.find(({ calls }) => calls.every((other) => fitOneObject(other, call)));
    if (route === undefined) {
      const unnamed = ofKind.filter(({ calls }) => calls[0]?.name === undefined).length;
      route = { name: props.name ?? (unnamed === 0 ? this.name : `${this.name}-${unnamed + 1}`), calls: [] };
      this.routes.push(route);
    }
    route.calls.push(call);
    const object = this.routeObject(route);
    if (route.delivered) route.delivered.update(object);
    else route.delivered = this.deliver(object, { onRead: (reader) => this.checkReachable(reader) });
    return this;
  }

  /** @internal What the specs of all three kinds have. */
  protected podsSpec(): object {
    return { selector: madeFrom(['selector'], { matchLabels: this.pod.selector }), template: this.pod.template() };
  }

  private checkService(member: string, checker: PropChecker): boolean {
    if (!this.service)
      checker.refuse([member], `${this.name} has no Service.`, 'give it ports, and leave service: false out.');
    return this.service !== undefined;
  }

  /** With the number that the Service has for it, which the prop `service` may have changed. */
  private portOfService(member: string, name: string | undefined, checker: PropChecker): NamedPort | undefined {
    const port = this.checkService(member, checker) ? this.portNamed(name, checker) : undefined;
    const ports = [this.service?.spec?.ports as core.v1.ServicePort[]].flat();
    const merged = ports.find((each) => each?.name === port?.name);
    return port && { ...port, port: (merged?.port as number | undefined) ?? port.port };
  }

  private checkReachable({ reporter }: ResourceReader): void {
    if (!this.policy || this.admitsOthers || this.props.networkPolicy) return;
    const message = "allowFrom lets only workloads reach these pods, so the ingress controller or the Gateway can't.";
    const fix =
      "also call allowFrom({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': NAME } } }) with its namespace.";
    reporter.report(blockedRoute, [], message, fix);
  }

  private routeObject({ name, calls }: Route): unknown {
    const { annotations, callSite } = calls[0] as Exposure;
    const [apiVersion, kind, spec] = routeOf(calls, this.serviceName, name);
    const object = this.object(apiVersion, kind, { spec }, name);
    const shared = given(['annotations'], this.props.annotations);
    Object.assign(object.metadata as object, {
      annotations: mergeMaps(shared, given(['annotations'], annotations, callSite)),
    });
    return madeFrom(['expose'], object);
  }
}

/** The one builder of pods. An edit to what it makes rolls the pods of every user: a test pins its output. */
import type { Path } from '../../core/path';
import { own } from '../../core/value';
import { DNS_LABEL } from '../../kubernetes/formats/names';
import { mayHoldMarker } from '../../terraform/tokens/markers';
import type { ObjectNamer } from '../manifest/object-ids';
import {
  below,
  type FromProp,
  given,
  ifAny,
  isToken,
  isWrittenMap,
  madeFrom,
  mergeMaps,
  mergeOver,
} from '../props/from-prop';
import type { PropChecker } from '../props/prop-checker';
import { PodEnvironment } from './environment';
import { containerPort, isHttps, isTcp, type NamedPort, readPorts } from './ports';
import {
  CLAIMS,
  type ClaimTemplateProps,
  CONTAINER_PROP_TYPES,
  CONTAINERS,
  type ContainerProps,
  homeAmong,
  type WorkloadProps,
} from './props';
import { PodSources } from './sources';
import { nameForPath, PodVolumes } from './volumes';

/** What a kind of workload needs of its pods. */
export interface PodOptions {
  /** The label whose value is the workload's name. */
  readonly nameLabel: string;
  /** Its pods run to an end. */
  readonly isJob?: boolean;
  /** `labels` is for its objects alone. */
  readonly withoutLabels?: boolean;
}

const RESTRICTED_POD = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
const RESTRICTED_CONTAINER = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
const IN_CONTAINER_SPEC = homeAmong({ containerSpec: 'core.v1.Container' });

export class Pod {
  /** The labels by which every object of the workload finds its pods. */
  readonly selector: FromProp | undefined;
  /** Those of the main container, and then those of the sidecars. */
  readonly ports: NamedPort[] = [];
  readonly sources: PodSources;
  readonly environment: PodEnvironment;
  /** A StatefulSet's claim templates, with the paths at which the main container mounts them. */
  readonly claims: { name: string; mountPath: string; props: ClaimTemplateProps }[] = [];
  /** The name of the workload's own ServiceAccount, if it has one. */
  readonly serviceAccountName?: FromProp;
  private readonly volumes: PodVolumes;
  private readonly spec: unknown;

  constructor(
    private readonly checker: PropChecker,
    private readonly props: WorkloadProps & {
      readonly claims?: Readonly<Record<string, ClaimTemplateProps | undefined>>;
    },
    private readonly options: PodOptions,
    namer: ObjectNamer,
  ) {
    const { name, namespace, selector, podSpec, permissions, serviceAccount } = props;
    this.selector = given(['selector'], selector) ?? madeFrom(['name'], { [options.nameLabel]: name ?? '' });
    this.sources = new PodSources(checker, namespace);
    this.environment = new PodEnvironment(checker, this.sources, `${name}-env`, (input) => namer.read(input));
    this.volumes = new PodVolumes(checker, this.sources, (text) => namer.textOf(text));
    if (serviceAccount || (permissions && !podSpec?.serviceAccountName)) {
      this.serviceAccountName =
        given(['serviceAccount', 'metadata', 'name'], serviceAccount?.metadata?.name) ?? madeFrom(['name'], name);
    }

    for (const [path, claim] of checker.entries(props.claims, CLAIMS, ['claims'])) {
      const claimName = typeof claim.name === 'string' ? claim.name : nameForPath(namer.textOf(path));
      if (this.claims.some((other) => other.name === claimName)) {
        const fix = `give it another name. To mount one claim twice, put { name: '${claimName}', subPath } in mounts.`;
        checker.refuse(['claims', path, 'name'], `Another claim is named ${claimName}.`, fix);
      }
      this.claims.push({ name: claimName, mountPath: path, props: claim });
    }
    const inPodSpec = Array.isArray(podSpec?.volumes) ? podSpec.volumes : [];
    for (const volume of [...this.claims, ...inPodSpec]) {
      if (typeof volume?.name === 'string') this.volumes.reserve(volume.name);
    }
    this.spec = mergeOver(below(['podSpec'], this.buildSpec()), podSpec, ['podSpec']);
    if (!isToken(podSpec?.volumes) && !inPodSpec.some(isToken)) this.volumes.checkNames();
    this.checkLabels();
  }

  /** Call it once the workload's own Secret is among the sources. */
  template(): unknown {
    const { labels, podLabels, podAnnotations } = this.props;
    const { isJob, withoutLabels } = this.options;
    // A new password must not run a Job again, and each run of a CronJob reads it anew.
    const revisions = ifAny(this.sources.podAnnotations(!isJob));
    const metadata = {
      labels: mergeMaps(
        withoutLabels ? undefined : given(['labels'], labels),
        given(['podLabels'], podLabels),
        this.selector,
      ),
      annotations: mergeMaps(given(['podAnnotations'], podAnnotations), madeFrom(['mounts'], revisions)),
    };
    return { metadata, spec: this.spec };
  }

  private checkLabels(): void {
    const selector = this.selector?.value;
    for (const prop of this.options.withoutLabels ? (['podLabels'] as const) : (['labels', 'podLabels'] as const)) {
      for (const [key, value] of Object.entries(isWrittenMap(selector) ? selector : {})) {
        const other = own(this.props[prop] ?? {}, key) ?? value;
        if (other === value || mayHoldMarker(`${String(other)} ${String(value)}`)) continue;
        const message = `This label selects the pods, and there it has the value ${String(value)}.`;
        this.checker.refuse([prop, key], message, 'leave it out, or give other labels as selector.');
      }
    }
  }

  private buildSpec(): object {
    const { name, podSecurity } = this.props;
    const { isJob } = this.options;
    const main = this.container(madeFrom(['name'], DNS_LABEL.test(name ?? '') ? name : 'main'), this.props, []);
    const [sidecars, initContainers] = [this.containers('sidecars'), this.containers('initContainers')];
    return {
      serviceAccountName: this.serviceAccountName,
      restartPolicy: isJob ? 'Never' : undefined,
      securityContext: podSecurity && RESTRICTED_POD,
      // Beside the main container, a sidecar would keep a Job from ending.
      initContainers: ifAny(isJob ? [...initContainers, ...sidecars] : initContainers),
      containers: isJob ? [main] : [main, ...sidecars],
      volumes: ifAny(this.volumes.volumes),
    };
  }

  private containers(prop: 'sidecars' | 'initContainers'): unknown[] {
    return this.checker.entries(this.props[prop], CONTAINERS, [prop]).map(([name, written]) => {
      const props = this.checker.check(written, CONTAINER_PROP_TYPES, [prop, name], IN_CONTAINER_SPEC);
      return this.container(madeFrom([prop, name], name), props, [prop, name]);
    });
  }

  private container(name: unknown, props: ContainerProps, at: Path): unknown {
    const asGiven = (key: keyof ContainerProps): unknown => given([...at, key], props[key]);
    const ports = readPorts(this.checker, props.ports, [...at, 'ports']);
    if (at[0] !== 'initContainers') this.ports.push(...ports);
    const probe = (key: `${'readiness' | 'liveness' | 'startup'}Probe`): unknown =>
      typeof props[key] === 'string' ? this.httpProbe(props[key], ports, [...at, key]) : asGiven(key);
    const mounts = [
      ...(at.length === 0 ? this.claimMounts() : []),
      ...this.volumes.mountsOf(props.mounts, [...at, 'mounts']),
    ];
    const ours = {
      name,
      image: madeFrom([...at, 'image'], props.image ?? ''),
      command: asGiven('command'),
      args: asGiven('args'),
      ports: ifAny(ports.map(containerPort)),
      ...this.environment.of(props, at),
      resources: asGiven('resources'),
      volumeMounts: ifAny(mounts),
      readinessProbe: probe('readinessProbe'),
      livenessProbe: probe('livenessProbe'),
      startupProbe: probe('startupProbe'),
      restartPolicy: this.options.isJob && at[0] === 'sidecars' ? 'Always' : undefined,
      securityContext: this.props.podSecurity && RESTRICTED_CONTAINER,
    };
    const path = [...at, 'containerSpec'];
    return mergeOver(below(path, ours), props.containerSpec, path);
  }

  private claimMounts(): unknown[] {
    return this.claims.map(({ name, mountPath, props }) => {
      const subPath = given(['claims', mountPath, 'subPath'], props.subPath);
      return madeFrom(['claims', mountPath], { name, mountPath, subPath });
    });
  }

  private httpProbe(urlPath: string, ports: readonly NamedPort[], path: Path): unknown {
    const port = ports.find(isTcp);
    const httpGet = port && { path: urlPath, port: port.name, scheme: isHttps(port) ? 'HTTPS' : undefined };
    if (httpGet) return madeFrom(path, { httpGet });
    const message = "A path is probed on the container's first TCP port, and it has none.";
    return this.checker.refuse(path, message, 'give it ports, or write a whole probe.');
  }
}

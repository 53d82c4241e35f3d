import { Token } from 'cdktf';
import { derive } from '../../core/hcl';
import type { Path } from '../../core/path';
import { namesSecret } from '../../core/secret-names';
import { isEphemeral, Unknown } from '../../core/unknown';
import { isMap, isRecord, put, unknownsIn, type Value } from '../../core/value';
import { ownToken } from '../../terraform/tokens/own-token';
import { given, ifAny, isToken, isWrittenList, isWrittenMap, madeFrom, mergeMaps } from '../props/from-prop';
import type { PropChecker } from '../props/prop-checker';
import type { PropType } from '../props/prop-types';
import { keyFor } from '../volumes/files';
import { holderOf } from '../volumes/references';
import type { ContainerProps, EnvValue } from './props';
import { envSourceOf, isKeyedSource, type PodSources } from './sources';

const VALUE: PropType = {
  wanted: 'text, a number, a boolean, a token, or a source such as secret.key(name)',
  test: (value) =>
    typeof value === 'object'
      ? isWrittenMap(value) || (isRecord(value) && isToken(value))
      : /^(string|boolean|bigint)$/.test(typeof value) || Number.isFinite(value),
};

/** The server takes only text, whatever a token gives. */
function asText(value: unknown): string {
  if (typeof value !== 'object') return String(value);
  return ownToken((reader) => {
    const text = reader.readText(Token.asString(value));
    return typeof text === 'string' ? text : derive(text, 'string', (hcl) => `tostring(${hcl})`);
  });
}

/** A container's `env`, for a token that stands for a whole map of variables. */
function listOfVariables(map: unknown): string {
  return ownToken((reader) => {
    const read = reader.readInPlace(map) ?? {};
    const text = (value: Value): Value => (typeof value === 'object' ? value : String(value));
    if (isMap(read)) return Object.entries(read).map(([name, value]) => ({ name, value: text(value) }));
    if (!(read instanceof Unknown)) return read;
    return derive(read, 'list', (hcl) => `[for name, value in ${hcl} : {name = name, value = tostring(value)}]`);
  });
}

/** The environments of one pod's containers, and the Secret that holds what is sensitive in them. */
export class PodEnvironment {
  private readonly entries: Record<string, unknown> = {};
  private wholeMap?: ReturnType<typeof given>;

  constructor(
    private readonly checker: PropChecker,
    private readonly sources: PodSources,
    private readonly secretName: string,
    private readonly read: (input: unknown) => Value | undefined,
  ) {}

  /** Undefined where nothing is sensitive. */
  get secretData(): unknown {
    return mergeMaps(this.wholeMap, madeFrom(['env'], ifAny(this.entries)));
  }

  /** A container's `env` and `envFrom`. `at` is empty for the main container. */
  of({ env, envFrom }: ContainerProps, at: Path): Record<string, unknown> {
    const path = [...at, 'env'];
    const sources = this.sourcesOf(envFrom, [...at, 'envFrom']);
    if (!isToken(env)) {
      const variables = this.checker.entries(env as Record<string, EnvValue>, VALUE, path);
      const list = variables.map(([name, value]) => this.variable(name, value, at, env as object));
      return { env: madeFrom(path, ifAny(list)), envFrom: sources };
    }
    // Only the main container may take the whole Secret. Synth refuses a sensitive map in any other.
    if (at.length > 0 || !this.isSecret(env) || isToken(envFrom)) {
      return { env: madeFrom(path, listOfVariables(env)), envFrom: sources };
    }
    this.wholeMap = given(path, env);
    return { envFrom: [sources ?? [], madeFrom(path, { secretRef: { name: this.secretName } })].flat() };
  }

  /** Only Terraform knows that a module's output is sensitive, so for a token the variable's name counts too. */
  private isSecret(value: unknown, name = ''): boolean {
    if (!isToken(value)) return false;
    return unknownsIn(this.read(value)).some((token) => token.sensitive || isEphemeral(token) || namesSecret(name));
  }

  private variable(name: string, value: NonNullable<EnvValue>, at: Path, all: object): unknown {
    const path = [...at, 'env', name];
    if (isWrittenMap(value)) {
      const holder = holderOf(value);
      if (isKeyedSource(holder)) this.sources.add(holder, path);
      return madeFrom(path, { name, valueFrom: (holder ? madeFrom : given)(path, value) });
    }
    const text = asText(value);
    if (!this.isSecret(text, name)) return madeFrom(path, { name, value: text });

    const used = [...text.matchAll(/\$\$|\$\(([\w.-]+)\)/g)].find(([, other]) => other && Object.hasOwn(all, other));
    if (used) {
      const message = `This value is sensitive and goes to a Secret, where Kubernetes does not replace ${used[0]}.`;
      const fix = 'give the token a variable of its own above this, and write $(NAME) for it here.';
      this.checker.refuse(path, message, fix);
    }
    if (this.wholeMap) {
      const message = "The main container gets all of the workload's Secret, since its env is one sensitive token.";
      this.checker.refuse(path, message, 'put this value in a SafeSecret, and give its key() here.');
    }
    const key = keyFor([...at.slice(1), name].join('.'));
    put(this.entries, key, madeFrom(path, text));
    return madeFrom(path, { name, valueFrom: { secretKeyRef: { name: this.secretName, key } } });
  }

  private sourcesOf(envFrom: ContainerProps['envFrom'], path: Path): unknown {
    if (!isWrittenList(envFrom)) return given(path, envFrom);
    const sources = envFrom.flatMap((source: unknown, index) => {
      const at = [...path, index];
      if (isKeyedSource(source)) {
        this.sources.add(source, at);
        return madeFrom(at, envSourceOf(source));
      }
      if (isWrittenMap(source) || isToken(source)) return given(at, source);
      const fix = 'give a ConfigMapVolume, a SecretVolume, a SafeSecret, or such as { secretRef: { name } }.';
      return this.checker.refuse(at, 'This is no source of variables.', fix) ?? [];
    });
    return ifAny(sources);
  }
}

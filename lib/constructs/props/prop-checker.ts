import type { IConstruct } from 'constructs';
import { formatPath, isWithin, type Path } from '../../core/path';
import { invalidProp } from '../../rules/props/rules';
import { type ConstructOrigin, originOfCall } from '../../synth/construct-origin';
import { deferFinding } from '../../synth/emit/register';
import { isWrittenMap, propAt } from './from-prop';
import { checkProps, type PropType, type PropTypes, unknownProps } from './prop-types';

/** A map whose keys decide what a construct makes. */
export const WRITTEN_MAP: PropType = {
  wanted: 'a plain object',
  test: isWrittenMap,
  fix: 'write its keys out. Tokens may stand for its values.',
};

/** Checks the props of a construct that makes objects of them, at any depth. */
export class PropChecker {
  readonly origin: ConstructOrigin;
  private readonly refused: string[] = [];

  /** Its findings point at the line of the user's code that is running now. */
  constructor(owner: IConstruct) {
    this.origin = originOfCall(owner);
  }

  refuse(path: Path, message: string, fix: string): undefined {
    this.refused.push(formatPath(path));
    deferFinding(this.origin, { rule: invalidProp, path, message, fix });
  }

  /** The props that are of use. `homeOf` gives the prop in which an unknown one belongs, if any. */
  check<Props extends object>(
    written: Props,
    types: PropTypes,
    path: Path = [],
    homeOf?: (name: string) => string | undefined,
  ): Props {
    const { props, findings } = checkProps(written, types);
    for (const { path: at = [], message, fix } of findings) this.refuse([...path, ...at], message, fix);
    for (const { path: at = [], message, fix } of unknownProps(props, types)) {
      const home = homeOf?.(String(at[0]));
      this.refuse([...path, ...at], message, home ? `put it in ${home}.` : fix);
    }
    return props;
  }

  /** The entries of a map that are given and have this type. */
  entries<Item>(map: Readonly<Record<string, Item>> | undefined, type: PropType, path: Path): [string, Item & {}][] {
    return Object.entries(map ?? {}).filter((entry): entry is [string, Item & {}] => {
      const [key, item] = entry;
      if (item === undefined || item === null) return false;
      if (type.test(item)) return true;
      return this.refuse([...path, key], `This takes ${type.wanted}.`, type.fix ?? `give ${type.wanted}.`) ?? false;
    });
  }

  /** For an object that is made of the props. What a refused prop does to it is not reported again. */
  originOf(object: () => unknown): ConstructOrigin {
    return {
      ...this.origin,
      propAt: (at) => {
        const { path } = propAt(object(), at);
        return this.refused.some((refused) => isWithin(formatPath(path), refused)) ? undefined : path;
      },
      locate: (at) => {
        const { path, callSite = this.origin.callSite } = propAt(object(), at);
        return callSite?.locate(path);
      },
    };
  }
}

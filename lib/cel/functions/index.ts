import { once } from '../../core/once';
import { Library } from '../library';
import { LIST_EXTENSIONS, LISTS, OPTIONALS } from '../lists';
import { CONVERSIONS, OPERATORS } from '../operators';
import { FORMATTING, STRINGS } from '../strings';
import { TIME } from '../time';
import { NAMED_FORMATS } from './named-formats';
import { ADDRESSES, URLS } from './network';
import { QUANTITIES } from './quantities';
import { VERSIONS } from './versions';

/** What a CRD's rules may call. The server takes a library in new CRDs one release after the one that adds it. */
export const newKubernetesLibrary = (): Library =>
  [OPERATORS, CONVERSIONS, STRINGS, TIME, LISTS, OPTIONALS, URLS, QUANTITIES]
    .reduce((library, functions) => library.add(functions), new Library())
    .add(FORMATTING, 30)
    .add(ADDRESSES, 31)
    .add(NAMED_FORMATS, 32)
    .add(VERSIONS, 34)
    .add(LIST_EXTENSIONS, 35);

export const kubernetesLibrary = once(newKubernetesLibrary);

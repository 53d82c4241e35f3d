import { once } from '../../core/once';
import { CEL_SINCE } from '../../kubernetes/versions';
import { Library } from '../library';
import { LIST_EXTENSIONS, LISTS, OPTIONALS } from '../lists';
import { CONVERSIONS, OPERATORS } from '../operators';
import { FORMATTING, STRINGS } from '../strings';
import { TIME } from '../time';
import { NAMED_FORMATS } from './named-formats';
import { ADDRESSES, URLS } from './network';
import { QUANTITIES } from './quantities';
import { VERSIONS } from './versions';

/** What a CRD's rules may call. */
export const newKubernetesLibrary = (): Library =>
  [OPERATORS, CONVERSIONS, STRINGS, TIME, LISTS, OPTIONALS, URLS, QUANTITIES]
    .reduce((library, functions) => library.add(functions), new Library())
    .add(FORMATTING, CEL_SINCE.formatting)
    .add(ADDRESSES, CEL_SINCE.addresses)
    .add(NAMED_FORMATS, CEL_SINCE.namedFormats)
    .add(VERSIONS, CEL_SINCE.versions)
    .add(LIST_EXTENSIONS, CEL_SINCE.listExtensions);

export const kubernetesLibrary = once(newKubernetesLibrary);

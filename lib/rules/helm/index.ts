export { checkAcrossReleases, checkRelease, type CheckedRelease } from './release';
export { checkName } from './props';

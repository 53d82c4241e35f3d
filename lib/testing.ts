export { type FindingPattern, matchers, type SafeMatchers } from './testing/matchers';
export { render } from './testing/render';

export { type FindingPattern, matchers, type SafeMatchers } from './testing/matchers';
export { render, type RenderOptions } from './testing/render';

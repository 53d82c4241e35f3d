const { default: Sequencer } = require('@jest/test-sequencer');

/** Short files that take long. */
const LONG =
  /(upstream-installs|manifest-tokens|release.conformance|random-changes|edits|provider-cases|limits|secrets|upgrade)\.test/;
/** These run no Terraform, and so are quick enough to fill the gaps at the end. */
const QUICK = /cluster.(server|monitoring)/;

const rankOf = ({ path }) => (QUICK.test(path) ? 2 : LONG.test(path) ? 0 : 1);

/** In a clean clone jest knows no durations, and goes by the size of each file alone. */
module.exports = class LongestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
};

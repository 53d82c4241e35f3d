import type { TextForm } from '../../../kubernetes/formats/names';

const goesUp = (text: string): boolean => text.includes('..') && text.split('/').includes('..');

export const PATH_WITHOUT_BACKSTEPS: TextForm = {
  name: 'a path without ".."',
  advice: 'write the path without going up a folder.',
  test: (text) => !goesUp(text),
};

export const RELATIVE_PATH: TextForm = {
  name: 'a relative path without ".."',
  advice: 'write it without a leading "/" and without going up a folder.',
  test: (text) => !text.startsWith('/') && !goesUp(text),
};

/** The kubelet keeps names that start with ".." for itself. */
export const PATH_IN_VOLUME: TextForm = {
  name: 'a path inside the volume',
  advice: 'write a relative path that does not start with ".." and does not go up a folder.',
  test: (text) => RELATIVE_PATH.test(text) && !text.startsWith('..'),
};

export const ABSOLUTE_PATH: TextForm = {
  name: 'an absolute path',
  advice: 'start it with "/".',
  test: (text) => text.startsWith('/'),
};

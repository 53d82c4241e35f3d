/** The props with which a `helm_release` takes over a release of its name, and objects that others have made. */
export const TAKEOVER = { upgradeInstall: true, takeOwnership: true } as const;

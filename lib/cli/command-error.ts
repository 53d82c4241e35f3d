/** A failure to run. Its message is all that the user sees, and the exit code is 2. */
export class CommandError extends Error {}

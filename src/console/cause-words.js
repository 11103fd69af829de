// Why a request to another server failed, in plainer words than the HTTP library's.

/** @type {[RegExp, string][]} Each is anchored, so that it cannot match what a server has said. */
const CAUSES = [
  [/^(\S+): (Operation|Connection) timed out.*/s, "$1 did not answer in time"],
  [/^\S+: Failed to connect to (\S+) port (\d+).*/s, "$1 takes no connections on port $2"],
  [/^\S+: Could not resolve host: (\S+).*/s, "the name $1 was not found"],
  [/^(\S+): Empty reply from server$/, "$1 hung up without an answer"],
  [/^(\S+): SSL certificate problem: (.*)/s, "$1 has a bad certificate: $2"],
  [/^(is|answered|redirects|leads) /, "it $&"],
];

/**
 * A cause that it does not know stays as it is.
 * @param {string} cause
 */
export function causeWords(cause) {
  const known = CAUSES.find(([pattern]) => pattern.test(cause));
  return known ? cause.replace(...known) : cause;
}

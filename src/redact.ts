/** A path or URL as it may be shown: without a user name, a password, a token or an HTTP query. */
export function redact(location: string | URL): string {
  const text = String(location);
  const scheme = /^([a-z][a-z0-9+.-]+):\/\//i.exec(text)?.[1].toLowerCase();
  if (scheme === undefined || scheme === 'file') return text;
  // A bucket has no port, so a colon there starts a secret key, which may hold slashes.
  const login = scheme.startsWith('s3') ? /^([^/]*\/\/)[^/:]*:[^@]*@/ : /^([^/]*\/\/)[^/?#]*@/;
  // Elsewhere `?` is an ordinary character of a name.
  const query = scheme.startsWith('http') ? /[?#].*/s : /\?(?:.*&)?(?:delegation|token|x-amz-[a-z-]+)=.*/is;
  return text.replace(login, '$1').replace(query, '');
}

/** A message with each URL in it redacted. */
export function redactWithin(message: string): string {
  if (!message.includes('://')) return message;
  return message.replace(/\b[a-z][a-z0-9+.-]{1,15}:\/\/\S*[^\s.,:;)'"]/gi, (url) => redact(url));
}

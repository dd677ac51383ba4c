// Every user of a machine can see a command line, so secret properties reach Hadoop's client in a private file.

const SECRET_NAME =
  /secret|passw(or)?d|credentials?$|[._-](pass|token)$|(access|account|api|encryption|private)[._-]?key/i;

/** Whether a property's name says that its value is a secret. */
export function isSecret(property: string): boolean {
  return SECRET_NAME.test(property);
}

/** The file of a shipment's secrets. It lies beside the folder, which is copied to the cluster. */
export function secretsFile(shipment: string): string {
  return `${shipment}-secrets.xml`;
}

/** Properties in the form that Hadoop's `-conf` reads. */
export function configurationXml(properties: readonly (readonly [name: string, value: string])[]): string {
  const escaped = (text: string) => text.replace(/[<>&\r]/g, (character) => `&#${character.charCodeAt(0)};`);
  const elements = properties.map(
    ([name, value]) => `<property><name>${escaped(name)}</name><value>${escaped(value)}</value></property>`,
  );
  return `<configuration>${elements.join('')}</configuration>\n`;
}

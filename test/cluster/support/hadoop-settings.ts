export type Properties = Record<string, string | number | boolean>;

export const HDFS_SETTINGS: Properties = {
  'dfs.replication': 1,
  'dfs.heartbeat.interval': 1,
  'dfs.namenode.fs-limits.min-block-size': 0,
  // Small enough that a test can list several pages.
  'dfs.ls.limit': 100,
  'dfs.client.block.write.locateFollowingBlock.initial.delay.ms': 20,
};

export const TLS_SETTINGS: Properties = {
  'dfs.http.policy': 'HTTPS_ONLY',
  'dfs.namenode.https-address': '127.0.0.1:0',
  'dfs.datanode.https.address': '127.0.0.1:0',
};

/** Short waits, so that a small job takes seconds, and room for three jobs at once. */
export function yarnSettings(javaOptions: string, classpath: string): Properties {
  // Compiling hot code a second time costs a short task more than it gains.
  const quick = `${javaOptions} -XX:TieredStopAtLevel=1`;
  return {
    'yarn.application.classpath': classpath,
    'yarn.minicluster.yarn.nodemanager.resource.memory-mb': 16384,
    'yarn.nodemanager.vmem-check-enabled': false,
    'yarn.nodemanager.disk-health-checker.enable': false,
    'yarn.nodemanager.env-whitelist': 'JAVA_HOME,PATH,LANG',
    'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': 100,
    'yarn.resourcemanager.am.max-attempts': 1,
    'yarn.client.application-client-protocol.poll-interval-ms': 50,
    'yarn.app.mapreduce.am.resource.mb': 1024,
    'yarn.app.mapreduce.am.staging-dir': '/staging',
    'yarn.app.mapreduce.am.admin-command-opts': quick,
    'yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms': 100,
    'mapreduce.framework.name': 'yarn',
    'mapreduce.application.classpath': classpath,
    'mapreduce.admin.map.child.java.opts': quick,
    'mapreduce.admin.reduce.child.java.opts': quick,
    'mapreduce.client.completion.pollinterval': 200,
    'mapreduce.client.progressmonitor.pollinterval': 200,
    'mapreduce.client.submit.file.replication': 1,
    'mapreduce.map.speculative': false,
    'mapreduce.reduce.speculative': false,
  };
}

export const SCHEDULER_SETTINGS: Properties = {
  'yarn.scheduler.capacity.root.queues': 'default',
  'yarn.scheduler.capacity.root.default.capacity': 100,
  'yarn.scheduler.capacity.maximum-am-resource-percent': 0.5,
  'yarn.scheduler.capacity.node-locality-delay': -1,
};

export function kerberosSettings(keytab: string, realm: string): Properties {
  return {
    'hadoop.security.authentication': 'kerberos',
    'hadoop.http.authentication.type': 'kerberos',
    'hadoop.http.authentication.kerberos.principal': '*',
    'hadoop.http.authentication.kerberos.keytab': keytab,
    'dfs.web.authentication.kerberos.principal': `HTTP/localhost@${realm}`,
    'dfs.web.authentication.kerberos.keytab': keytab,
    'dfs.namenode.kerberos.principal': `hdfs/localhost@${realm}`,
    'dfs.namenode.keytab.file': keytab,
    'dfs.datanode.kerberos.principal': `hdfs/localhost@${realm}`,
    'dfs.datanode.keytab.file': keytab,
    'dfs.block.access.token.enable': true,
    // A secure DataNode otherwise wants a privileged port or TLS.
    'ignore.secure.ports.for.testing': true,
  };
}

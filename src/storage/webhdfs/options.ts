/** How to reach HDFS. In Node, what is left out comes from the environment and from Hadoop's configuration. */
export interface HdfsOptions {
  /**
   * The NameNode's HTTP address for `hdfs://` paths, such as `http://namenode:9870`. Separate the NameNodes of one
   * cluster with commas. Default: `SEQFILE_HDFS_HTTP`, the configuration, and then Hadoop's default ports.
   */
  http?: string;
  /** Who to act as on a cluster without Kerberos. Default: `HADOOP_USER_NAME`, and then the login name. */
  user?: string;
  /** A delegation token in its URL form. Default: this cluster's token in `HADOOP_TOKEN_FILE_LOCATION`. */
  token?: string;
  /** The folder of `core-site.xml` and `hdfs-site.xml`. Default: `HADOOP_CONF_DIR`, then `HADOOP_HOME/etc/hadoop`. */
  configDirectory?: string;
}

/** Hadoop's properties, by name. */
export interface Configuration {
  get(name: string): string | undefined;
}

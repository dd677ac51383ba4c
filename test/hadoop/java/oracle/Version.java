package oracle;

import org.apache.hadoop.util.VersionInfo;

/** Hadoop's version. */
final class Version implements Command {
  @Override
  public Object run() {
    return VersionInfo.getVersion();
  }
}

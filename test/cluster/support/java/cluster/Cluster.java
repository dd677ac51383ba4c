package cluster;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Hadoop's mini clusters, with the arguments `yarn` and `ha`. Prints the addresses that they chose as a line of JSON,
 * answers each line of input by failing over, and ends with its input.
 */
public final class Cluster {
  private static final String SERVICE = "ha-cluster";

  public static void main(String[] args) {
    try {
      serve(List.of(args));
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    // The data is thrown away, so an orderly shutdown would only take time.
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Runtime.getRuntime().halt(0);
  }

  private static void serve(List<String> options) throws Exception {
    Configuration conf = new HdfsConfiguration();
    UserGroupInformation.setConfiguration(conf);
    Map<String, String> addresses = new TreeMap<>();
    MiniDFSCluster hdfs = startHdfs(conf, options.contains("ha"), addresses);
    if (options.contains("yarn")) startYarn(addresses);
    answer(addresses);

    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (int active = 0; input.readLine() != null; active = 1 - active) {
      hdfs.transitionToStandby(active);
      hdfs.transitionToActive(1 - active);
      answer(Map.of());
    }
  }

  private static MiniDFSCluster startHdfs(Configuration conf, boolean ha, Map<String, String> addresses)
      throws Exception {
    MiniDFSCluster.Builder builder = new MiniDFSCluster.Builder(conf, new File("hdfs").getAbsoluteFile());
    if (ha) {
      builder.nnTopology(new MiniDFSNNTopology().addNameservice(new MiniDFSNNTopology.NSConf(SERVICE)
          .addNN(new MiniDFSNNTopology.NNConf("nn0"))
          .addNN(new MiniDFSNNTopology.NNConf("nn1"))));
    }
    MiniDFSCluster hdfs = builder.build();
    if (ha) {
      hdfs.transitionToActive(0);
      addresses.put("dfs.nameservices", SERVICE);
      addresses.put("dfs.ha.namenodes." + SERVICE, "nn0,nn1");
      addresses.put("dfs.client.failover.proxy.provider." + SERVICE,
          "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
    }
    for (int i = 0; i < hdfs.getNumNameNodes(); i++) {
      String suffix = ha ? "." + SERVICE + ".nn" + i : "";
      addresses.put("dfs.namenode.rpc-address" + suffix, "127.0.0.1:" + hdfs.getNameNodePort(i));
      NameNode node = hdfs.getNameNode(i);
      boolean tls = node.getHttpAddress() == null;
      int port = (tls ? node.getHttpsAddress() : node.getHttpAddress()).getPort();
      addresses.put("dfs.namenode." + (tls ? "https" : "http") + "-address" + suffix, "127.0.0.1:" + port);
    }
    addresses.put("fs.defaultFS", "hdfs://" + (ha ? SERVICE : addresses.get("dfs.namenode.rpc-address")));
    hdfs.getFileSystem(0).mkdirs(new Path("/tmp"));
    hdfs.getFileSystem(0).setPermission(new Path("/tmp"), new FsPermission((short) 01777));
    // A DataNode serves WebHDFS as a client of the name service, which it could not know before.
    hdfs.getDataNodes().forEach(node -> addresses.forEach(node.getConf()::set));
    return hdfs;
  }

  private static void startYarn(Map<String, String> addresses) {
    Configuration conf = new JobConf();
    addresses.forEach(conf::set);
    MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn", 1);
    yarn.init(conf);
    yarn.start();
    addresses.putAll(yarn.getConfig().getValByRegex(
        "^(yarn\\.resourcemanager|mapreduce\\.jobhistory)\\.(scheduler\\.|webapp\\.)?address$"));
  }

  private static void answer(Map<String, String> properties) throws Exception {
    System.out.println(new ObjectMapper().writeValueAsString(properties));
  }
}

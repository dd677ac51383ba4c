<?xml version="1.0" encoding="UTF-8"?>
<!-- Only lists the jars: setup.ts compiles with javac. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hadoop-seqfile</groupId>
  <artifactId>spark-peer</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.1.0</version>
    </dependency>
  </dependencies>
</project>

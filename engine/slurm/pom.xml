<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.qferry</groupId>
    <artifactId>qferry-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>qferry-slurm</artifactId>
  <description>The back end that drives a real Slurm.</description>

  <dependencies>
    <dependency>
      <groupId>org.qferry</groupId>
      <artifactId>qferry-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.qferry</groupId>
      <artifactId>qferry-scripts</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.qferry</groupId>
      <artifactId>qferry-sites</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>

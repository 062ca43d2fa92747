<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.qferry</groupId>
    <artifactId>qferry-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>qferry-migration</artifactId>
  <description>Rehearses a migration on a site's own history, and verifies it on the live Slurm.</description>

  <dependencies>
    <dependency>
      <groupId>org.qferry</groupId>
      <artifactId>qferry-slurm</artifactId>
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
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
      <version>1.6.30</version>
    </dependency>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>lua54</artifactId>
      <version>4.0.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>party.iroiro.luajava</groupId>
      <artifactId>lua54-platform</artifactId>
      <version>4.0.2</version>
      <classifier>natives-desktop</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>gg.jte</groupId>
        <artifactId>jte-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

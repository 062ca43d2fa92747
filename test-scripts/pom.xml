<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.qferry</groupId>
    <artifactId>qferry-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>qferry-test-scripts</artifactId>
  <description>End-to-end tests of the built package, and the architecture rules.</description>

  <properties>
    <coverage.skip>${skipTests}</coverage.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.qferry</groupId>
      <artifactId>qferry-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jacoco</groupId>
      <artifactId>org.jacoco.core</artifactId>
      <version>${jacoco.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each test has a site of its own, and keeps about one core busy. -->
          <forkCount>2</forkCount>
        </configuration>
        <executions>
          <execution>
            <!-- These tests run the package, which "mvn test" does not build. -->
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>coverage</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <id>check-coverage</id>
                <phase>verify</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <skip>${coverage.skip}</skip>
                  <mainClass>org.qferry.CoverageCheck</mainClass>
                  <classpathScope>test</classpathScope>
                  <arguments>
                    <argument>${coverage.file}</argument>
                    <argument>${maven.multiModuleProjectDirectory}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- A few chosen tests cannot cover the whole. -->
    <profile>
      <id>chosen-tests</id>
      <activation>
        <property>
          <name>test</name>
        </property>
      </activation>
      <properties>
        <coverage.skip>true</coverage.skip>
      </properties>
    </profile>
    <profile>
      <id>no-tests</id>
      <activation>
        <property>
          <name>maven.test.skip</name>
        </property>
      </activation>
      <properties>
        <coverage.skip>true</coverage.skip>
      </properties>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ibemu</groupId>
    <artifactId>ibemu-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>verbs-cq</artifactId>
  <description>Verbs, RC and UD transport, completion handling, NVMe over Fabrics and device profiles</description>

  <properties>
    <module.name>io.ibemu.verbs</module.name>
    <jcstress.skip>false</jcstress.skip>
    <jmh.skip>false</jmh.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ibemu</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.ibemu</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The verbs contract, for other providers. Built even when tests are skipped, so that they resolve it. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

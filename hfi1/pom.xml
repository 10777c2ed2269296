<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ibemu</groupId>
    <artifactId>ibemu-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>hfi1</artifactId>
  <description>The Omni-Path driver: contexts, PIO credits, SDMA engines, a verbs provider and PSM</description>

  <properties>
    <module.name>io.ibemu.hfi1</module.name>
    <jcstress.skip>false</jcstress.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.ibemu</groupId>
      <artifactId>verbs-cq</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.ibemu</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.ibemu</groupId>
      <artifactId>verbs-cq</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

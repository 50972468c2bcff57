<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.jccl</groupId>
    <artifactId>jccl-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>jccl-mpi</artifactId>
  <description>The interface of Open MPI's mpi.jar, over jccl.</description>

  <properties>
    <!-- Members have the access that they have in mpi.jar. -->
    <errorprone.module>-Xep:ProtectedMembersInFinalClass:OFF</errorprone.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jccl</groupId>
      <artifactId>jccl-mpi-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>

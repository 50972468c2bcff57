<?xml version="1.0" encoding="UTF-8"?>
<!-- What is installed with jccl-mpi.jar. The main pom builds that, and fills in the version here. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.jccl</groupId>
  <artifactId>jccl-mpi</artifactId>
  <version>${project.version}</version>
  <description>The interface of Open MPI's mpi.jar, over jccl.</description>

  <dependencies>
    <dependency>
      <groupId>io.jccl</groupId>
      <artifactId>jccl</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>

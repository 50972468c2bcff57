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

  <artifactId>jccl-assembly</artifactId>
  <packaging>pom</packaging>
  <description>Lays the jars out in the checkout's target folder, where mpirun-scripts/jccl finds them, and packs the tarball.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jccl</groupId>
      <artifactId>jccl</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jccl</groupId>
      <artifactId>jccl-mpi</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jccl</groupId>
      <artifactId>jccl-mpj</artifactId>
    </dependency>
    <dependency>
      <groupId>io.jccl</groupId>
      <artifactId>jccl-tools</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <includeScope>runtime</includeScope>
          <!-- Or an upgrade would leave two versions on the class path. -->
          <stripVersion>true</stripVersion>
          <!-- A file that is newer need not be this build's. -->
          <overWriteReleases>true</overWriteReleases>
          <silent>true</silent>
        </configuration>
        <executions>
          <execution>
            <id>own-jars</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${checkout}/target</outputDirectory>
              <includeArtifactIds>jccl,jccl-mpi,jccl-mpj,jccl-tools</includeArtifactIds>
            </configuration>
          </execution>
          <execution>
            <id>library-dependencies</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${checkout}/target/lib</outputDirectory>
              <excludeArtifactIds>jccl,jccl-mpi,jccl-mpj,jccl-tools,picocli,jfreechart</excludeArtifactIds>
            </configuration>
          </execution>
          <execution>
            <id>tools-dependencies</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${checkout}/target/tools-lib</outputDirectory>
              <includeArtifactIds>picocli,jfreechart</includeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <id>tarball</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>tarball.xml</descriptor>
              </descriptors>
              <outputDirectory>${checkout}/target</outputDirectory>
              <finalName>jccl-${project.version}</finalName>
              <tarLongFileMode>posix</tarLongFileMode>
              <attach>false</attach>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

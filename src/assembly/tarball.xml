<?xml version="1.0" encoding="UTF-8"?>
<!-- mpirun-scripts/jccl knows this layout. mpi.jar is never shipped, because it must match the site's Open MPI. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>bin</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <baseDirectory>jccl-${project.version}</baseDirectory>

  <files>
    <file>
      <source>mpirun-scripts/jccl</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>native-config/lib/common.sh</source>
      <outputDirectory>libexec</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/jccl.jar</source>
      <outputDirectory>jars</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/jccl-mpi.jar</source>
      <outputDirectory>jars</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/jccl-tools.jar</source>
      <outputDirectory>jars</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <!-- Modes are given so that the builder's umask cannot lock other users out. -->
  <fileSets>
    <fileSet>
      <directory>mpirun-scripts/lib</directory>
      <outputDirectory>libexec</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory>jars</outputDirectory>
      <includes>
        <include>lib/*.jar</include>
        <include>tools-lib/*.jar</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>LICENSE*</include>
        <include>docs/**</include>
      </includes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>
</assembly>

/** Collective communication for Java programs launched by {@code mpirun}. */
module io.jccl {
    requires com.fasterxml.jackson.databind;
    requires java.xml;
    requires org.slf4j;

    // Only MpiJar needs it.
    requires static mpi;

    exports io.jccl;
    exports io.jccl.api;

    uses org.slf4j.spi.SLF4JServiceProvider;
}

/** Collective communication for Java programs launched by {@code mpirun}. */
module io.jccl {
    requires com.fasterxml.jackson.databind;
    requires io.jccl.plans;
    requires org.slf4j;
    requires static jdk.jfr;
    requires static org.jspecify;

    // Only MpiJar needs it.
    requires static mpi;

    exports io.jccl;
    exports io.jccl.api;
    exports io.jccl.array;

    uses org.slf4j.spi.SLF4JServiceProvider;
}

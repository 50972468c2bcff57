/** Reads and proves plans. Programs reach it through {@code io.jccl.api.Plan}. */
@SuppressWarnings("module") // io.jccl is compiled later.
module io.jccl.plans {
    requires com.fasterxml.jackson.core;
    requires java.xml;
    requires static org.jspecify;

    exports io.jccl.internal.plan.parse to
            io.jccl;
    exports io.jccl.internal.plan.verify to
            io.jccl;
}

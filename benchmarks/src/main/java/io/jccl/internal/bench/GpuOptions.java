package io.jccl.internal.bench;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of nccl-tests that are about GPUs. Its command lines run with the values that make sense without one. */
final class GpuOptions {
    @Option(
            names = {"-g", "--ngpus"},
            hidden = true)
    int gpus = 1;

    @Option(
            names = {"-t", "--nthreads"},
            hidden = true)
    int threads = 1;

    @Option(
            names = {"-G", "--cudagraph"},
            hidden = true)
    int graphLaunches;

    @Option(
            names = {"-R", "--local_register"},
            hidden = true)
    int registration;

    /** On a CPU, each of these values gives the same run. */
    @Option(
            names = {"-z", "--blocking", "-p", "--parallel_init", "-y", "--stream_null", "-C", "--report_cputime"},
            hidden = true)
    List<Integer> withoutEffect = new ArrayList<>();

    void check() {
        require("-g", gpus, 1, "start more ranks instead, with -np");
        require("-t", threads, 1, "start more ranks instead, with -np");
        require("-G", graphLaunches, 0, "the nearest here is --mode prepared");
        require("-R", registration, 0, "the nearest here is --buffers shared");
    }

    private static void require(String flag, int value, int only, String cure) {
        if (value != only) {
            throw new UsageException(flag + " " + value + " needs GPUs, so it can only be " + only + "; " + cure);
        }
    }
}

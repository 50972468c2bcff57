package io.jccl.internal.profile;

import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/** The way to the Flight Recorder. An event's class takes long to load, so that waits until the program uses the recorder. */
public final class FlightRecording {
    private static final boolean HAS_MODULE =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    /** A wait that is being timed. It names no type of {@code jdk.jfr}, so its users load without that module. */
    public interface Wait {
        /** Ends the wait, and returns whether it was long enough to be recorded. */
        boolean isOverThreshold();

        /** {@code peer} is a rank of the job, or {@link Row#NO_PEER}. */
        void record(String call, String label, int rank, int peer);
    }

    private FlightRecording() {}

    /** Returns null unless a recording wants waits. */
    public static @Nullable Wait beginWait() {
        return HAS_MODULE && FlightRecorder.isInitialized() ? WaitEvent.beginIfEnabled() : null;
    }
}

package io.jccl.internal.profile;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** The Flight Recorder's event for a long wait. */
@Name("io.jccl.Wait")
@Label("jccl Wait")
@Category("jccl")
@Description("A thread waited in a call of jccl")
@Threshold("20 ms")
final class WaitEvent extends Event implements FlightRecording.Wait {
    @Label("Call")
    String call = "";

    @Label("Label")
    String label = "";

    @Label("Rank")
    int rank;

    @Label("Peer")
    @Description("The rank of the job that it waited for longest, or -1")
    int peer;

    static FlightRecording.@Nullable Wait beginIfEnabled() {
        WaitEvent event = new WaitEvent();
        if (!event.isEnabled()) {
            return null;
        }
        event.begin();
        return event;
    }

    @Override
    public boolean isOverThreshold() {
        end();
        return shouldCommit();
    }

    @Override
    public void record(String call, String label, int rank, int peer) {
        this.call = call;
        this.label = label;
        this.rank = rank;
        this.peer = peer;
        commit();
    }
}

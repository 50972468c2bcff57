package io.jccl.internal.engine;

import java.util.List;

/** A prepared operation. */
public interface Startable {
    /** Throws what starting it would. */
    void checkStartable();

    /** Throws if one of these, started in order, would be refused because an earlier one has its memory. */
    static void checkTogether(List<PendingRequest> drafts) {
        PendingMemory memory = new PendingMemory();
        for (PendingRequest draft : drafts) {
            draft.engine().checkAdmissible(draft.operation(), memory);
            memory.add(draft);
        }
    }

    /** For each of its operations, in order, a request that is never started. One that is closed has none. */
    List<PendingRequest> drafts();
}

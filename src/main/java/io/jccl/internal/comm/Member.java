package io.jccl.internal.comm;

import io.jccl.api.JcclException;
import io.jccl.api.Span;
import io.jccl.internal.channel.Form;
import io.jccl.internal.engine.Engine;
import io.jccl.internal.engine.Network;
import io.jccl.internal.enqueue.Blocking;
import io.jccl.internal.enqueue.Planner;
import io.jccl.internal.link.Address;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One rank's end of one communicator. */
record Member(Family family, Engine engine, Planner planner, int rank, int size, int host) {
    Blocking blocking(Form form) {
        return new Blocking(engine, planner, form);
    }

    /**
     * Makes a communicator of the ranks that give the same color, by an allgather of our own: MPI's split would block,
     * and could not time out. Returns null for a negative color.
     */
    @Nullable
    Member split(Form form, int color, int key, Family childFamily) {
        Network network = family.network();
        engine.checkOpen();
        engine.proxy().checkCurrentThread();
        // This frees the tags of communicators that every rank has closed.
        engine.proxy().tick();
        Address own = network.reserve();
        ByteBuffer all = ByteBuffer.allocate(size * Applicant.BYTES);
        new Applicant(color, key, own).writeTo(all.position(rank * Applicant.BYTES));
        try {
            Span span = Span.of(all.array());
            blocking(form).allGather(span.slice((long) rank * Applicant.BYTES, Applicant.BYTES), span);
        } catch (RuntimeException failure) {
            network.release(own, !(failure instanceof JcclException));
            throw failure;
        }
        if (color < 0) {
            network.release(own, true);
            return null;
        }
        List<Applicant> applicants = new ArrayList<>();
        for (all.clear(); all.hasRemaining(); ) {
            Applicant applicant = new Applicant(all.getInt(), all.getInt(), Address.readFrom(all));
            if (applicant.color() == color) {
                applicants.add(applicant);
            }
        }
        applicants.sort(Comparator.comparingInt(Applicant::key));
        return childFamily.join(applicants.stream().map(Applicant::address).toList());
    }

    private record Applicant(int color, int key, Address address) {
        static final int BYTES = 2 * Integer.BYTES + Address.BYTES;

        void writeTo(ByteBuffer bytes) {
            address.writeTo(bytes.putInt(color).putInt(key));
        }
    }
}

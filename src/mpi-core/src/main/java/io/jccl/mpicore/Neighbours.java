package io.jccl.mpicore;

import io.jccl.api.Operations;
import io.jccl.api.Prepared;
import io.jccl.api.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The neighbour collectives, as a message for each edge on a communicator of their own. */
public record Neighbours(Translation call, ProcessTopology topology) {
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype) {
        Span sent = call.input(sendbuf, sendcount, sendtype, recvbuf);
        exchange(_ -> sent, even(recvbuf, recvcount, recvtype));
    }

    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int[] counts,
            int[] displs,
            @Nullable TypeBacking recvtype) {
        Span sent = call.input(sendbuf, sendcount, sendtype, recvbuf);
        exchange(_ -> sent, placed(recvbuf, counts, displs, recvtype));
    }

    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype) {
        IntFunction<Span> sent = even(sendbuf, sendcount, sendtype);
        exchange(block -> call.apart(sent.apply(block), sendbuf, recvbuf), even(recvbuf, recvcount, recvtype));
    }

    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            @Nullable TypeBacking recvtype) {
        IntFunction<Span> sent = placed(sendbuf, sendcounts, sdispls, sendtype);
        exchange(
                block -> call.apart(sent.apply(block), sendbuf, recvbuf),
                placed(recvbuf, recvcounts, rdispls, recvtype));
    }

    private static IntFunction<Span> even(@Nullable Object buffer, int count, @Nullable TypeBacking type) {
        TypeMap map = TypeBacking.usable(type).map;
        return block -> map.spanOf(buffer, (long) block * count * map.extent(), count);
    }

    private static IntFunction<Span> placed(
            @Nullable Object buffer, int[] counts, int[] displs, @Nullable TypeBacking type) {
        TypeMap map = TypeBacking.usable(type).map;
        return block -> map.spanOf(
                buffer,
                Fault.atLeast(displs, block + 1, "the array of displacements")[block] * map.extent(),
                Fault.atLeast(counts, block + 1, "the array of counts")[block]);
    }

    /** All messages are checked before any is started, so that a bad one starts nothing. */
    private void exchange(IntFunction<Span> sentBlock, IntFunction<Span> receivedBlock) {
        int[] destinations = topology.destinations(call.comm.rank);
        int[] sources = topology.sources(call.comm.rank);
        List<Span> sent =
                IntStream.range(0, destinations.length).mapToObj(sentBlock).toList();
        List<Span> received =
                IntStream.range(0, sources.length).mapToObj(receivedBlock).toList();
        if (call.waits) {
            call.comm.neighbourhood().group(all -> messages(all, sent, destinations, received, sources));
        } else {
            Operations<Prepared> prepared = call.comm.neighbourhood().prepare();
            call.track(Prepared.all(messages(prepared, sent, destinations, received, sources))
                    .start());
        }
    }

    private <R> List<R> messages(
            Operations<R> on, List<Span> sent, int[] destinations, List<Span> received, int[] sources) {
        List<R> messages = new ArrayList<>();
        for (int block = 0; block < sources.length; block++) {
            messages.add(on.recv(received.get(block), sources[block], topology.tagOfBlock(block, false)));
        }
        for (int block = 0; block < destinations.length; block++) {
            messages.add(on.send(sent.get(block), destinations[block], topology.tagOfBlock(block, true)));
        }
        return messages;
    }
}

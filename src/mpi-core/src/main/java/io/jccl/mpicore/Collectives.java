package io.jccl.mpicore;

import io.jccl.api.Blocks;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates the collectives that move data into jccl's. A rank's data travels as the type that it sends (in a scatter,
 * that it receives), except in the calls that {@link TypeCheck} runs.
 */
public final class Collectives extends Translation {
    private static final DataType BYTES = DataType.UINT8;

    private boolean allowsSpareRoom;

    Collectives(CommBacking comm, boolean waits) {
        super(comm, waits);
    }

    /** Lets the receive counts of a blocking scatterv or gatherv be above what is sent. */
    public Collectives withSpareRoom() {
        allowsSpareRoom = true;
        return this;
    }

    public Messages messages() {
        return new Messages(this);
    }

    public Neighbours neighbours() {
        return new Neighbours(this, comm.topology(ProcessTopology.class));
    }

    public Reducing reducing(OpBacking op, @Nullable TypeBacking type) {
        comm.checkIntra();
        return new Reducing(this, op, TypeBacking.usable(type));
    }

    public void barrier() {
        track(operations().barrier());
    }

    public void bcast(@Nullable Object buf, int count, @Nullable TypeBacking type, int root) {
        track(operations()
                .broadcast(
                        bytesIfEmpty(comm.isRoot(root) ? input(buf, count, type, null) : output(buf, count, type)),
                        root));
    }

    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype,
            int root) {
        boolean isRoot = comm.isRoot(root);
        Span send = bytesIfEmpty(input(sendbuf, sendcount, sendtype, isRoot ? recvbuf : null));
        track(operations()
                .gather(
                        send,
                        isRoot ? matching(send, allOf(recvbuf, recvcount, recvtype), ranks(), true) : null,
                        root));
    }

    public void gatherInPlace(@Nullable Object buf, int count, @Nullable TypeBacking type, int root) {
        Span all = comm.isRoot(root) ? allOf(buf, count, type) : null;
        track(operations()
                .gather(all == null ? bytesIfEmpty(input(buf, count, type, null)) : ownBlock(all), all, root));
    }

    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable TypeBacking recvtype,
            int root) {
        boolean isRoot = comm.isRoot(root);
        Span send = input(sendbuf, sendcount, sendtype, isRoot ? recvbuf : null);
        gatherv(send, isRoot ? outputs(recvbuf, counts, displs, recvtype, BYTES) : null, recvtype, root);
    }

    public void gathervInPlace(@Nullable Object buf, int[] counts, int[] displs, @Nullable TypeBacking type, int root) {
        Fault.unless(
                comm.isRoot(root), ErrorClass.ARG, "this form of gatherv is for the root; the others pass a count");
        Placed all = outputs(buf, counts, displs, type, BYTES);
        gatherv(ownBlock(all), all, type, root);
    }

    /** What is received is null off the root. */
    private void gatherv(Span send, @Nullable Placed all, @Nullable TypeBacking recvtype, int root) {
        Span recv = all == null ? null : all.span();
        Blocks blocks = all == null ? null : all.blocks();
        DataType expected = all == null ? BYTES : TypeBacking.mapOf(recvtype).type;
        if (allowsSpareRoom) {
            new SpareRoom(this).gather(send, all, expected, root);
            return;
        } else if (blocks != null) {
            checkOwnBlock(bytesIn(send), blocks.count(root));
        }
        new TypeCheck(this)
                .gather(
                        on -> on.gatherV(send.as(BYTES), recv, blocks, root),
                        bytesIfEmpty(send).type(),
                        expected,
                        root);
    }

    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype,
            int root) {
        Span recv = bytesIfEmpty(output(recvbuf, recvcount, recvtype));
        track(operations()
                .scatter(
                        comm.isRoot(root)
                                ? matching(
                                        recv,
                                        input(sendbuf, total(sendcount, ranks()), sendtype, recvbuf),
                                        ranks(),
                                        false)
                                : null,
                        recv,
                        root));
    }

    public void scatterInPlace(@Nullable Object buf, int count, @Nullable TypeBacking type, int root) {
        Span all = comm.isRoot(root) ? bytesIfEmpty(input(buf, total(count, ranks()), type, null)) : null;
        track(operations().scatter(all, all == null ? bytesIfEmpty(output(buf, count, type)) : ownBlock(all), root));
    }

    public void scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] counts,
            int @Nullable [] displs,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype,
            int root) {
        Span recv = output(recvbuf, recvcount, recvtype);
        scatterv(
                comm.isRoot(root) ? inputs(sendbuf, counts, displs, sendtype, BYTES, recvbuf) : null,
                sendtype,
                recv,
                root);
    }

    public void scattervInPlace(
            @Nullable Object buf, int[] counts, int[] displs, @Nullable TypeBacking type, int root) {
        Fault.unless(
                comm.isRoot(root), ErrorClass.ARG, "this form of scatterv is for the root; the others pass a count");
        Placed all = inputs(buf, counts, displs, type, BYTES, null);
        scatterv(all, type, ownBlock(all), root);
    }

    /** What is sent is null off the root. */
    private void scatterv(@Nullable Placed all, @Nullable TypeBacking sendtype, Span recv, int root) {
        Span send = all == null ? null : all.span();
        Blocks blocks = all == null ? null : all.blocks();
        DataType sent = all == null ? BYTES : TypeBacking.mapOf(sendtype).type;
        if (allowsSpareRoom) {
            new SpareRoom(this).scatter(all, sent, recv, root);
            return;
        } else if (blocks != null) {
            checkOwnBlock(blocks.count(root), bytesIn(recv));
        }
        new TypeCheck(this)
                .scatter(
                        on -> on.scatterV(send, blocks, recv.as(BYTES), root),
                        sent,
                        bytesIfEmpty(recv).type(),
                        root);
    }

    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype) {
        Span send = bytesIfEmpty(input(sendbuf, sendcount, sendtype, recvbuf));
        track(operations().allGather(send, matching(send, allOf(recvbuf, recvcount, recvtype), ranks(), true)));
    }

    public void allGatherInPlace(@Nullable Object buf, int count, @Nullable TypeBacking type) {
        Span all = allOf(buf, count, type);
        track(operations().allGather(ownBlock(all), all));
    }

    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int[] counts,
            int[] displs,
            @Nullable TypeBacking recvtype) {
        Span send = input(sendbuf, sendcount, sendtype, recvbuf);
        Placed all = outputs(
                recvbuf, counts, displs, recvtype, send.count() == 0 ? TypeBacking.mapOf(recvtype).type : send.type());
        checkOwnBlock(bytesIn(send), bytesIn(ownBlock(all)));
        TypeCheck.check(comm.rank, bytesIfEmpty(send).type(), all.span().type());
        allGatherv(send, all);
    }

    public void allGathervInPlace(@Nullable Object buf, int[] counts, int[] displs, @Nullable TypeBacking type) {
        Placed all = outputs(buf, counts, displs, type, TypeBacking.mapOf(type).type);
        allGatherv(ownBlock(all), all);
    }

    /** Every rank receives every block, so the ranks' types agree unless all blocks are empty. */
    private void allGatherv(Span send, Placed all) {
        Span recv = bytesIfEmpty(all.span());
        track(operations().allGatherV(like(send, recv.type()), recv, all.blocks()));
    }

    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            @Nullable TypeBacking sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            @Nullable TypeBacking recvtype) {
        Span send = bytesIfEmpty(input(sendbuf, total(sendcount, ranks()), sendtype, recvbuf));
        Span recv = allOf(recvbuf, recvcount, recvtype);
        checkOwnBlock(bytesIn(send) / ranks(), bytesIn(recv) / ranks());
        track(operations().allToAll(send, matching(send, recv, 1, true)));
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
        allToAllv(
                inputs(sendbuf, sendcounts, sdispls, sendtype, BYTES, recvbuf),
                _ -> sendtype,
                outputs(recvbuf, recvcounts, rdispls, recvtype, BYTES),
                _ -> recvtype);
    }

    public void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcounts,
            int[] sdispls,
            @Nullable TypeBacking[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcounts,
            int[] rdispls,
            @Nullable TypeBacking[] recvtypes) {
        Placed sent = bytesFor(sendbuf, sendcounts, sdispls, sendtypes);
        allToAllv(
                new Placed(apart(sent.span(), sendbuf, recvbuf), sent.blocks()),
                rank -> sendtypes[rank],
                bytesFor(recvbuf, recvcounts, rdispls, recvtypes),
                rank -> recvtypes[rank]);
    }

    private void allToAllv(
            Placed sent,
            IntFunction<@Nullable TypeBacking> sendtypes,
            Placed received,
            IntFunction<@Nullable TypeBacking> recvtypes) {
        checkOwnBlock(sent.blocks().count(comm.rank), received.blocks().count(comm.rank));

        new TypeCheck(this)
                .allToAll(
                        on -> on.allToAllV(sent.span(), sent.blocks(), received.span(), received.blocks()),
                        typesOf(sent, sendtypes),
                        typesOf(received, recvtypes));
    }

    private DataType[] typesOf(Placed all, IntFunction<@Nullable TypeBacking> datatypes) {
        DataType[] types = new DataType[ranks()];
        for (int rank = 0; rank < types.length; rank++) {
            types[rank] = all.blocks().count(rank) == 0 ? BYTES : TypeBacking.mapOf(datatypes.apply(rank)).type;
        }
        return types;
    }

    /**
     * Checks that {@code all} has room for the given number of blocks like {@code own}, and returns it in that type.
     */
    private Span matching(Span own, Span all, int blocks, boolean ownIsSent) {
        if (own.type() == all.type() && own.count() * blocks == all.count()) {
            return all;
        }
        long blockBytes = bytesIn(all) / blocks;
        checkOwnBlock(ownIsSent ? bytesIn(own) : blockBytes, ownIsSent ? blockBytes : bytesIn(own));
        TypeCheck.check(comm.rank, (ownIsSent ? own : all).type(), (ownIsSent ? all : own).type());
        return like(all, own.type());
    }

    private void checkOwnBlock(long sentBytes, long receivedBytes) {
        if (sentBytes != receivedBytes) {
            throw new Fault(
                    sentBytes > receivedBytes ? ErrorClass.TRUNCATE : ErrorClass.COUNT,
                    "rank " + comm.rank + "'s own block has " + sentBytes + " bytes by its sendcount and sendtype, but "
                            + receivedBytes + " by its recvcount and recvtype; in a collective, MPI wants them equal");
        }
    }

    private Placed bytesFor(@Nullable Object buffer, int[] counts, int[] displs, @Nullable TypeBacking[] types) {
        Fault.atLeast(counts, ranks(), "the array of counts");
        Fault.atLeast(displs, ranks(), "the array of displacements");
        Fault.unless(types != null && types.length >= ranks(), ErrorClass.ARG, "each rank needs a datatype");
        List<Span> blocks = IntStream.range(0, ranks())
                .mapToObj(rank -> (counts[rank] == 0 ? Basic.BYTE.map : TypeBacking.usable(types[rank]).map)
                        .spanOf(buffer, displs[rank], counts[rank])
                        .as(DataType.UINT8))
                .toList();
        return new Placed(
                Span.concat(blocks),
                Blocks.packed(blocks.stream().mapToLong(Span::count).toArray()));
    }

    private Span allOf(@Nullable Object buffer, int blockCount, @Nullable TypeBacking type) {
        return bytesIfEmpty(output(buffer, total(blockCount, ranks()), type));
    }

    private Span ownBlock(Span all) {
        return all.slice(all.count() / ranks() * comm.rank, all.count() / ranks());
    }

    private Span ownBlock(Placed all) {
        return all.span().block(all.blocks(), comm.rank);
    }
}

package io.jccl.internal.bench.mpijar;

import io.jccl.api.Blocks;
import io.jccl.api.Box;
import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.internal.bench.PatternPeer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;

/** The patterns' calls through mpi.jar. */
public final class MpiJarPatterns implements PatternPeer {
    @Override
    public Runnable barrier() {
        return (MpiJarCall) () -> MPI.COMM_WORLD.barrier();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public IntConsumer allReduce(Span send, Span recv) {
        ByteBuffer in = bufferOf(send);
        ByteBuffer out = bufferOf(recv);
        Datatype type =
                send.type() == DataType.INT32 ? MPI.INT : send.type() == DataType.FLOAT64 ? MPI.DOUBLE : MPI.FLOAT;
        Op op = send.type() == DataType.INT32 ? MPI.MAX : MPI.SUM;
        return count -> {
            try {
                if (send == recv) {
                    MPI.COMM_WORLD.allReduce(out, count, type, op);
                } else {
                    MPI.COMM_WORLD.allReduce(in, out, count, type, op);
                }
            } catch (MPIException e) {
                throw MpiJarCall.failure(e);
            }
        };
    }

    @Override
    public Runnable allToAll(Span send, Span recv) {
        ByteBuffer in = bufferOf(send);
        ByteBuffer out = bufferOf(recv);
        return (MpiJarCall) () -> {
            int blockBytes = in.capacity() / MPI.COMM_WORLD.getSize();
            MPI.COMM_WORLD.allToAll(in, blockBytes, MPI.BYTE, out, blockBytes, MPI.BYTE);
        };
    }

    @Override
    public Runnable exchange(List<Span> sent, int to, List<Span> received, int from) {
        ByteBuffer[] out = sent.stream().map(MpiJarPatterns::bufferOf).toArray(ByteBuffer[]::new);
        ByteBuffer[] in = received.stream().map(MpiJarPatterns::bufferOf).toArray(ByteBuffer[]::new);
        Request[] requests = new Request[2 * out.length];
        return (MpiJarCall) () -> {
            for (int face = 0; face < out.length; face++) {
                requests[2 * face] = MPI.COMM_WORLD.iRecv(in[face], in[face].capacity(), MPI.BYTE, from, face);
                requests[2 * face + 1] = MPI.COMM_WORLD.iSend(out[face], out[face].capacity(), MPI.BYTE, to, face);
            }
            Request.waitAll(requests);
        };
    }

    @Override
    public Runnable exchangeBlocks(DoubleBuffer sent, Blocks sentBlocks, DoubleBuffer received, Blocks receivedBlocks) {
        DoubleBuffer[] out = blocksOf(sent, sentBlocks);
        DoubleBuffer[] in = blocksOf(received, receivedBlocks);
        return (MpiJarCall) () -> {
            List<Request> requests = new ArrayList<>();
            for (int rank = 0; rank < out.length; rank++) {
                if (in[rank].capacity() > 0) {
                    requests.add(MPI.COMM_WORLD.iRecv(in[rank], in[rank].capacity(), MPI.DOUBLE, rank, 0));
                }
                if (out[rank].capacity() > 0) {
                    requests.add(MPI.COMM_WORLD.iSend(out[rank], out[rank].capacity(), MPI.DOUBLE, rank, 0));
                }
            }
            Request.waitAll(requests.toArray(new Request[0]));
        };
    }

    @Override
    public Runnable splitOnce() {
        return (MpiJarCall) () -> {
            Intracomm part = MPI.COMM_WORLD.split(0, 0);
            part.barrier();
            part.free();
        };
    }

    @Override
    public Runnable shift(int[] shape, List<Shift> shifts) {
        DoubleBuffer field = MPI.newDoubleBuffer(shape[0] * shape[1] * shape[2]);
        Function<int[], DoubleBuffer> from =
                corner -> MPI.slice(field, (corner[0] * shape[1] + corner[1]) * shape[2] + corner[2]);
        List<Runnable> calls = new ArrayList<>();
        for (Shift shift : shifts) {
            Datatype box = boxType(shape, shift.extent());
            DoubleBuffer sent = from.apply(shift.sentCorner());
            DoubleBuffer received = from.apply(shift.receivedCorner());
            calls.add((MpiJarCall)
                    () -> MPI.COMM_WORLD.sendRecv(sent, 1, box, shift.to(), 0, received, 1, box, shift.from(), 0));
        }
        return () -> calls.forEach(Runnable::run);
    }

    @Override
    public Runnable allToAllV(int[] counts) {
        int[] offsets = new int[counts.length];
        Arrays.setAll(offsets, rank -> rank == 0 ? 0 : offsets[rank - 1] + counts[rank - 1]);
        int[] received = new int[counts.length];
        byte[] out = new byte[IntStream.of(counts).sum()];
        return (MpiJarCall) () -> {
            MPI.COMM_WORLD.allToAll(counts, 1, MPI.INT, received, 1, MPI.INT);
            MPI.COMM_WORLD.allToAllv(out, counts, offsets, MPI.BYTE, new byte[out.length], received, offsets, MPI.BYTE);
        };
    }

    @Override
    public Runnable allToAllW(Span send, List<Box> from, Span recv, List<Box> to) {
        try {
            int rank = MPI.COMM_WORLD.getRank();
            Subarrays out = new Subarrays(from.get(rank), to);
            Subarrays in = new Subarrays(to.get(rank), from);
            ByteBuffer sent = bufferOf(send);
            ByteBuffer received = bufferOf(recv);
            return (MpiJarCall) () -> MPI.COMM_WORLD.allToAllw(
                    sent, out.counts, out.offsetsBytes, out.types, received, in.counts, in.offsetsBytes, in.types);
        } catch (MPIException e) {
            throw MpiJarCall.failure(e);
        }
    }

    /** What one box shares with each rank's. mpi.jar has no subarray type, so each is the nested vectors it stands for. */
    private static final class Subarrays {
        final int[] counts;
        final int[] offsetsBytes;
        final Datatype[] types;

        Subarrays(Box own, List<Box> others) {
            counts = new int[others.size()];
            offsetsBytes = new int[others.size()];
            types = new Datatype[others.size()];
            int[] shape = Arrays.stream(own.extent()).mapToInt(Math::toIntExact).toArray();
            for (int rank = 0; rank < others.size(); rank++) {
                Box other = others.get(rank);
                int[] extent = new int[shape.length];
                int offset = 0;
                for (int axis = 0; axis < shape.length; axis++) {
                    long corner = other.from()[axis] - own.from()[axis];
                    int start = Math.clamp(corner, 0, shape[axis]);
                    extent[axis] = Math.clamp(corner + other.extent()[axis], 0, shape[axis]) - start;
                    offset = offset * shape[axis] + start;
                }
                boolean shares = IntStream.of(extent).allMatch(length -> length > 0);
                counts[rank] = shares ? 1 : 0;
                offsetsBytes[rank] = shares ? offset * Double.BYTES : 0;
                types[rank] = shares ? boxType(shape, extent) : MPI.DOUBLE;
            }
        }
    }

    private static DoubleBuffer[] blocksOf(DoubleBuffer buffer, Blocks blocks) {
        return IntStream.range(0, blocks.ranks())
                .mapToObj(rank -> buffer.slice((int) blocks.offset(rank), (int) blocks.count(rank)))
                .toArray(DoubleBuffer[]::new);
    }

    @Override
    public Runnable writeAll(Path path, Span data, Box box) {
        Datatype view = boxType(narrow(box.shape()), narrow(box.extent()));
        return (MpiJarCall) () -> {
            File file = new File(MPI.COMM_WORLD, path.toString(), MPI.MODE_CREATE | MPI.MODE_WRONLY);
            file.setView(cornerBytes(box), MPI.DOUBLE, view, "native");
            file.writeAll(bufferOf(data), (int) data.count(), MPI.DOUBLE);
            file.sync();
            file.close();
        };
    }

    @Override
    public Runnable readAll(Path path, long offsetBytes, Span data, Box box) {
        Datatype view = boxType(narrow(box.shape()), narrow(box.extent()));
        return (MpiJarCall) () -> {
            File file = new File(MPI.COMM_WORLD, path.toString(), MPI.MODE_RDONLY);
            file.setView(offsetBytes + cornerBytes(box), MPI.DOUBLE, view, "native");
            file.readAll(bufferOf(data), (int) data.count(), MPI.DOUBLE);
            file.close();
        };
    }

    private static long cornerBytes(Box box) {
        long[] from = box.from();
        return ((from[0] * box.shape()[1] + from[1]) * box.shape()[2] + from[2]) * Double.BYTES;
    }

    private static int[] narrow(long[] values) {
        return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
    }

    private static Datatype boxType(int[] shape, int[] extent) {
        try {
            Datatype layer = Datatype.createVector(extent[1], extent[2], shape[2], MPI.DOUBLE);
            Datatype box = Datatype.createHVector(extent[0], 1, shape[1] * shape[2] * Double.BYTES, layer);
            box.commit();
            return box;
        } catch (MPIException e) {
            throw MpiJarCall.failure(e);
        }
    }

    private static ByteBuffer bufferOf(Span span) {
        return span.segment().asByteBuffer().order(ByteOrder.nativeOrder());
    }
}

package io.jccl.internal.bench.mpijar;

import io.jccl.api.DataType;
import io.jccl.api.Span;
import io.jccl.internal.bench.PatternPeer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.IntConsumer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;

/** The patterns' calls through mpi.jar. */
public final class MpiJarPatterns implements PatternPeer {
    @Override
    public Runnable barrier() {
        return (Action) () -> MPI.COMM_WORLD.barrier();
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
                throw Action.failure(e);
            }
        };
    }

    @Override
    public Runnable allToAll(Span send, Span recv) {
        ByteBuffer in = bufferOf(send);
        ByteBuffer out = bufferOf(recv);
        return (Action) () -> {
            int blockBytes = in.capacity() / MPI.COMM_WORLD.getSize();
            MPI.COMM_WORLD.allToAll(in, blockBytes, MPI.BYTE, out, blockBytes, MPI.BYTE);
        };
    }

    @Override
    public Runnable exchange(List<Span> sent, int to, List<Span> received, int from) {
        ByteBuffer[] out = sent.stream().map(MpiJarPatterns::bufferOf).toArray(ByteBuffer[]::new);
        ByteBuffer[] in = received.stream().map(MpiJarPatterns::bufferOf).toArray(ByteBuffer[]::new);
        Request[] requests = new Request[2 * out.length];
        return (Action) () -> {
            for (int face = 0; face < out.length; face++) {
                requests[2 * face] = MPI.COMM_WORLD.iRecv(in[face], in[face].capacity(), MPI.BYTE, from, face);
                requests[2 * face + 1] = MPI.COMM_WORLD.iSend(out[face], out[face].capacity(), MPI.BYTE, to, face);
            }
            Request.waitAll(requests);
        };
    }

    @Override
    public Runnable splitOnce() {
        return (Action) () -> {
            Intracomm part = MPI.COMM_WORLD.split(0, 0);
            part.barrier();
            part.free();
        };
    }

    private static ByteBuffer bufferOf(Span span) {
        return span.segment().asByteBuffer().order(ByteOrder.nativeOrder());
    }
}

package io.jccl.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jccl.api.DataType;
import io.jccl.api.JcclException;
import io.jccl.api.Span;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.connection.shm.FileOffer;
import io.jccl.internal.connection.shm.SharedBlock;
import io.jccl.internal.connection.shm.SharedHeap;
import io.jccl.internal.memory.RawMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of {@code allocateShared}. After each of its steps the ranks compare notes, so that all of them succeed or all throw. */
final class SharedAllocation {
    private static final String FINE = "+";
    private static final String FAILED = "-";
    private static final String UNREACHED = "unreached";

    private final CommContext context;
    private final Topology topology;

    /** The first rank of this host, which makes the memory, and how many share it. */
    private final int leader;

    private final int sharers;
    private CallOrigin origin;
    private @Nullable SharedBlock block;
    private @Nullable MemorySegment memory;

    SharedAllocation(CommContext context, CallOrigin origin) {
        this.context = context;
        this.origin = origin;
        this.topology = context.layout().topology();
        int[] onHost = IntStream.range(0, context.size())
                .filter(rank -> topology.hostOf(rank) == context.host())
                .toArray();
        this.leader = onHost[0];
        this.sharers = onHost.length;
    }

    Span allocate(Arena arena, DataType type, long count) {
        checkAlikeOnHosts(together(IllegalArgumentException::new, () -> {
            CommContext.checkAllocation(arena, type, count);
            return count + " " + type;
        }));
        long bytes = count * type.byteSize();
        boolean isShared = sharers > 1 && bytes > 0;
        try {
            String[] words = together(JcclException::new, () -> isShared ? create(arena, bytes) : "")
                    .get(leader)
                    .split(" ", -1);
            List<String> outcomes = together(JcclException::new, () -> {
                if (!isShared) {
                    memory = arena.allocate(bytes, RawMemory.CACHE_LINE_BYTES).fill((byte) 0);
                    return "";
                }
                block = block != null ? block : SharedBlock.open(handleOf(words));
                memory = block == null ? null : block.map(arena, bytes);
                return memory == null ? UNREACHED : "";
            });
            if (outcomes.contains(UNREACHED)) {
                handOver(words, arena, bytes);
            }
            return Span.of(requireNonNull(memory), type);
        } finally {
            if (block != null) {
                block.close();
            }
        }
    }

    /** Gives the block to the ranks that could not open it through {@code /proc}. */
    private void handOver(String[] handle, Arena arena, long bytes) {
        try (FileOffer offer = context.rank() == leader && block != null ? FileOffer.of(block.handle()) : null) {
            String ticket = together(JcclException::new, () -> offer == null ? "" : offer.ticket())
                    .get(leader);
            together(JcclException::new, () -> {
                if (memory == null) {
                    block = SharedBlock.fetch(handleOf(handle), ticket);
                    memory = block.map(arena, bytes);
                }
                return "";
            });
        }
    }

    private static SharedHeap.Handle handleOf(String[] words) {
        return new SharedHeap.Handle(Long.parseLong(words[0]), Integer.parseInt(words[1]), words[2]);
    }

    private String create(Arena arena, long bytes) {
        SharedBlock.makeRoomFor(arena, bytes);
        if (context.rank() != leader) {
            return "";
        }
        block = SharedBlock.create(bytes, sharers);
        SharedHeap.Handle handle = block.handle();
        return handle.pid() + " " + handle.descriptor() + " " + handle.name();
    }

    private void checkAlikeOnHosts(List<String> wishes) {
        Map<Integer, Integer> firstOnHost = new HashMap<>();
        for (int rank = 0; rank < wishes.size(); rank++) {
            Integer first = firstOnHost.putIfAbsent(topology.hostOf(rank), rank);
            if (first != null && !wishes.get(first).equals(wishes.get(rank))) {
                throw new IllegalArgumentException("allocateShared: rank " + first + " asks for " + wishes.get(first)
                        + " and rank " + rank + " for " + wishes.get(rank)
                        + ", but they share a host; give one type and count on each host");
            }
        }
    }

    /** Runs a step on every rank, and returns what it gave on each. If it threw on any, all throw the lowest such rank's message. */
    private List<String> together(Function<String, RuntimeException> exception, Supplier<String> step) {
        String own;
        try {
            own = FINE + step.get();
        } catch (RuntimeException | OutOfMemoryError failure) {
            own = FAILED + failure.getMessage();
        }
        ByteCalls calls = new ByteCalls(context, context.blocking(origin), context.blocking(CallOrigin.SEQUEL));
        origin = CallOrigin.SEQUEL;
        List<String> results = new ArrayList<>();
        for (byte[] bytes : calls.allGather(own.getBytes(UTF_8))) {
            String result = new String(bytes, UTF_8);
            if (result.startsWith(FAILED)) {
                throw exception.apply("allocateShared failed on rank " + results.size() + ": " + result.substring(1));
            }
            results.add(result.substring(1));
        }
        return results;
    }
}

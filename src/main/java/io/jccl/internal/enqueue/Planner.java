package io.jccl.internal.enqueue;

import io.jccl.api.DataType;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.Launch;
import io.jccl.internal.channel.Program;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.choice.Choice;
import io.jccl.internal.choice.Chooser;
import io.jccl.internal.choice.Layout;
import io.jccl.internal.choice.Problem;
import io.jccl.internal.link.Handling;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns a call's header into its {@link Launch}, and remembers the recent ones. Any thread may use it. */
public final class Planner {
    private static final int CACHED_LAUNCHES = 64;
    private static final int MOST_CACHED_PROGRAMS = 128;

    private record ProgramKey(String algorithm, Role role) {}

    private final Topology topology;
    private final int rank;
    private final Chooser chooser;
    private final String protocol;
    private final boolean reproducible;

    // Launches are immutable, so a race here costs no more than planning twice.
    private final @Nullable Launch[] launches = new Launch[CACHED_LAUNCHES];
    private final Map<ProgramKey, Program> programs = new ConcurrentHashMap<>();

    public Planner(Layout layout, int rank, Settings settings) {
        this.topology = layout.topology();
        this.rank = rank;
        this.chooser = new Chooser(layout, settings);
        this.protocol = settings.text(Setting.PROTOCOL);
        this.reproducible = settings.isOn(Setting.REPRODUCIBLE);
    }

    int rank() {
        return rank;
    }

    int ranks() {
        return topology.ranks();
    }

    Launch launch(long signature, long count, boolean inPlace, Operator op) {
        long key = signature * 31 + count * 2 + (inPlace ? 1 : 0);
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> 32) & (CACHED_LAUNCHES - 1);
        Launch launch = launches[slot];
        if (launch == null
                || launch.signature() != signature
                || launch.count() != count
                || launch.inPlace() != inPlace) {
            launch = plan(signature, count, inPlace, op);
            launches[slot] = launch;
        }
        return launch;
    }

    private Launch plan(long signature, long count, boolean inPlace, Operator op) {
        Collective collective = Signature.collective(signature);
        DataType type = Signature.type(signature);
        int root = Signature.root(signature);
        boolean combines = collective.reduces() && ranks() > 1;
        boolean widens = combines && Types.isHalf(type) && !op.isCustom();
        int elementBytes = widens ? Float.BYTES : type.byteSize();
        boolean paired = Signature.isPaired(signature);
        // Padding would reach a user's combiner as records, and needs a length that every rank knows.
        boolean mayPad = !paired && !(Signature.varies(signature) && op.isCustom());
        Order order = combines ? orderOf(op, type) : Order.ANY;
        Choice choice = chooser.choose(new Problem(
                collective, count * elementBytes, elementBytes * op.recordLength(), order, paired, mayPad, widens));

        Role role = new Role(collective, ranks(), rank, root, choice.chunks(), order, inPlace && !widens);
        long chunkCount = choice.chunkBytes() / elementBytes;
        int contributors = combines ? collective.contributors(rank, ranks(), root) : 0;
        Handling handling = Handling.of(protocol, elementBytes * op.recordLength(), trafficOf(collective));
        return new Launch(
                signature,
                count,
                inPlace,
                choice.algorithm().name(),
                program(choice.algorithm(), role),
                choice.channels(),
                chunkCount,
                collective.hasBlocks() ? chunkCount : chunkCount * choice.chunks(),
                handling,
                handling.forHeldReceiver(),
                collective.hasBlocks(),
                paired,
                type,
                widens,
                op.kind() == Operator.Kind.AVG ? Math.max(1, contributors) : 1,
                contributors > 0);
    }

    private static Handling.Traffic trafficOf(Collective collective) {
        return switch (collective) {
            case ALL_REDUCE, REDUCE_SCATTER -> Handling.Traffic.REDUCING_EXCHANGE;
            case ALL_GATHER, ALL_TO_ALL -> Handling.Traffic.EXCHANGE;
            default -> Handling.Traffic.ONE_WAY;
        };
    }

    private Order orderOf(Operator op, DataType type) {
        // Two operands have one grouping, and the built-in operations commute.
        if (op.isExact(type) || (!op.isCustom() && ranks() == 2)) {
            return Order.ANY;
        } else if (reproducible) {
            return Order.SERIAL;
        }
        return op.kind() == Operator.Kind.CUSTOM ? Order.RANKS : Order.ANY;
    }

    private Program program(Algorithm algorithm, Role role) {
        ProgramKey key = new ProgramKey(algorithm.name(), role);
        Program program = programs.get(key);
        if (program == null) {
            if (programs.size() >= MOST_CACHED_PROGRAMS) {
                programs.clear();
            }
            program = new Program(algorithm.schedule(role, topology));
            programs.put(key, program);
        }
        return program;
    }
}

package io.jccl.internal.enqueue;

import io.jccl.api.DataType;
import io.jccl.internal.algorithm.Algorithm;
import io.jccl.internal.algorithm.Topology;
import io.jccl.internal.channel.CallOrigin;
import io.jccl.internal.channel.CompiledCall;
import io.jccl.internal.channel.Program;
import io.jccl.internal.channel.Signature;
import io.jccl.internal.connection.ProtocolThresholds;
import io.jccl.internal.plan.ProvedPlan;
import io.jccl.internal.reduce.Operator;
import io.jccl.internal.reduce.Types;
import io.jccl.internal.schedule.Collective;
import io.jccl.internal.schedule.Order;
import io.jccl.internal.schedule.Role;
import io.jccl.internal.settings.Setting;
import io.jccl.internal.settings.Settings;
import io.jccl.internal.tuning.AlgorithmSelector;
import io.jccl.internal.tuning.CallShape;
import io.jccl.internal.tuning.Choice;
import io.jccl.internal.tuning.Layout;
import io.jccl.internal.tuning.Tuning;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns a call's header into its {@link CompiledCall}. Any thread may use it. */
public final class CallCompiler {

    private static final int MAX_CACHED_PROGRAMS = 128;

    private final Topology topology;
    private final int rank;
    private final AlgorithmSelector selector;
    private final List<ProvedPlan> plans;
    private final String protocol;
    private final boolean reproducible;

    private final Map<List<Object>, Program> programs = new ConcurrentHashMap<>();

    public CallCompiler(Layout layout, int rank, Settings settings, List<ProvedPlan> plans, Tuning tuning) {
        this.topology = layout.topology();
        this.rank = rank;
        this.selector = new AlgorithmSelector(layout, settings, tuning);
        this.plans = plans;
        this.protocol = settings.text(Setting.PROTOCOL);
        this.reproducible = settings.isOn(Setting.REPRODUCIBLE);
    }

    int rank() {
        return rank;
    }

    int ranks() {
        return topology.ranks();
    }

    public CompiledCall compile(
            long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
        return new Compilation(signature, count, inPlace, op, executed).compiled();
    }

    private Program program(Algorithm algorithm, Role role) {
        // The first use of any record's equals or hashCode would add 50 ms to init.
        List<Object> key =
                List.of(algorithm, role.collective(), role.root(), role.chunks(), role.order(), role.inPlace());
        Program program = programs.get(key);
        if (program == null) {
            if (programs.size() >= MAX_CACHED_PROGRAMS) {
                programs.clear();
            }
            program = new Program(algorithm.schedule(role, topology));
            programs.put(key, program);
        }
        return program;
    }

    /** The decisions about one header. */
    private final class Compilation {
        private final long signature;
        private final long count;
        private final boolean inPlace;
        private final Operator op;
        private final @Nullable ProvedPlan executed;
        private final Collective collective;
        private final DataType type;
        private final int root;
        private final boolean combines;
        private final boolean widens;
        private final int elementBytes;

        Compilation(long signature, long count, boolean inPlace, Operator op, @Nullable ProvedPlan executed) {
            this.signature = signature;
            this.count = count;
            this.inPlace = inPlace;
            this.op = op;
            this.executed = executed;
            this.collective = Signature.collective(signature);
            this.type = Signature.type(signature);
            this.root = Signature.root(signature);
            this.combines = collective.reduces() && ranks() > 1;
            this.widens = combines && Types.isHalf(type) && !op.isCustom() && executed == null;
            this.elementBytes = widens ? Float.BYTES : type.byteSize();
        }

        CompiledCall compiled() {
            if (executed != null) {
                return ofPlan(executed, count);
            }
            boolean ordinary =
                    Signature.origin(signature) == CallOrigin.PLAIN && !Signature.varies(signature) && count > 0;
            for (ProvedPlan plan : ordinary ? plans : List.<ProvedPlan>of()) {
                long chunkCount = plan.chunkCount(collective.hasBlocks() ? count * ranks() : count, type);
                if (plan.ranks() == ranks()
                        && chunkCount >= 0
                        && plan.standsInFor(collective, root, op, type, order())) {
                    return ofPlan(plan, chunkCount);
                }
            }
            Choice choice = selector.choose(shape(count));
            Role role = new Role(collective, ranks(), rank, root, choice.chunks(), order(), inPlace && !widens);
            return compiled(choice, role, collective.hasBlocks(), count);
        }

        // A plan's chunks are fixed stretches of its buffers, so its windows are cut as those of blocks are.
        private CompiledCall ofPlan(ProvedPlan plan, long chunkCount) {
            Role role =
                    plan.role(rank, (inPlace || (executed == null && collective == Collective.BROADCAST)) && !widens);
            return compiled(selector.size(shape(chunkCount), plan.algorithm(), role.chunks()), role, true, chunkCount);
        }

        private CompiledCall compiled(Choice choice, Role role, boolean hasBlocks, long extentCount) {
            long chunkCount = choice.chunkBytes() / elementBytes;
            int contributors = combines ? collective.contributors(rank, ranks(), root) : 0;
            ProtocolThresholds thresholds =
                    ProtocolThresholds.of(protocol, elementBytes * op.recordLength(), traffic());
            return new CompiledCall(
                    signature,
                    count,
                    executed == null ? 0 : executed.fingerprint(),
                    inPlace,
                    choice.algorithm().name(),
                    program(choice.algorithm(), role),
                    choice.channels(),
                    extentCount,
                    chunkCount,
                    hasBlocks ? chunkCount : chunkCount * choice.chunks(),
                    thresholds,
                    thresholds.forHeldReceiver(),
                    hasBlocks,
                    Signature.isPaired(signature),
                    type,
                    widens,
                    op.kind() == Operator.Kind.AVG ? Math.max(1, contributors) : 1,
                    contributors > 0);
        }

        private CallShape shape(long extentCount) {
            boolean paired = Signature.isPaired(signature);
            // Padding would reach a user's combiner as records, and needs a length that every rank knows.
            boolean mayPad = !paired && !(Signature.varies(signature) && op.isCustom());
            return new CallShape(
                    collective,
                    extentCount * elementBytes,
                    elementBytes * op.recordLength(),
                    order(),
                    paired,
                    mayPad,
                    widens);
        }

        private Order order() {
            // Two operands have one grouping, and the built-in operations commute.
            if (!combines || op.isExact(type) || (!op.isCustom() && ranks() == 2)) {
                return Order.ANY;
            } else if (reproducible) {
                return Order.SERIAL;
            }
            return op.kind() == Operator.Kind.CUSTOM ? Order.RANKS : Order.ANY;
        }

        private ProtocolThresholds.Traffic traffic() {
            return switch (collective) {
                case ALL_REDUCE, REDUCE_SCATTER -> ProtocolThresholds.Traffic.REDUCING_EXCHANGE;
                case ALL_GATHER, ALL_TO_ALL -> ProtocolThresholds.Traffic.EXCHANGE;
                default -> ProtocolThresholds.Traffic.ONE_WAY;
            };
        }
    }
}
